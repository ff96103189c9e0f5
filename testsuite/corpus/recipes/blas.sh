# shellcheck shell=bash
export package=lapack

build() {
    cp make.inc.example make.inc
    make FC="$FC" blaslib
    make -C BLAS/TESTING FC="$FC"
}

exercise() {
    rm -f BLAS/TESTING/*.out
    make -j1 -C BLAS/TESTING FC="$FC" run >&2
    cat BLAS/TESTING/*.out
}
