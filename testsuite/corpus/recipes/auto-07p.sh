# shellcheck shell=bash
read_flags+=(-I07p/include)
demos=(ab bvp cusp exp lrz pp2)

build() {
    cd 07p || return
    # The tarball lacks a folder that configure expects.
    mkdir -p tek2ps && touch tek2ps/Makefile.in
    bash configure FC="$FC" FFLAGS="-O2 -std=legacy" FCFLAGS="-O2 -std=legacy" \
        --without-openmp --without-mpi --disable-plaut04 --disable-plaut
    make -C src
    for demo in "${demos[@]}"; do
        (cd "demos/$demo" && "$FC" -O2 "$demo".f90 ../../lib/*.o -o "$demo.exe")
    done
}

exercise() {
    for demo in "${demos[@]}"; do
        (cd "07p/demos/$demo" && cp "$(compgen -G "c.$demo*" | sort | head -n 1)" fort.2 &&
            "./$demo.exe" | grep -v 'Total Time' && cat fort.7 fort.8)
    done
}
