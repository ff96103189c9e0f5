# shellcheck shell=bash
build() {
    bash configure F77="$FC" FFLAGS='-O2 -std=legacy' --disable-shared
    make
    for example in ex/t*.f; do
        "$FC" -O2 -std=legacy "$example" .libs/libminpack.a -o "${example%.f}.exe"
    done
}

exercise() {
    for example in ex/*.exe; do
        "$example"
    done
}
