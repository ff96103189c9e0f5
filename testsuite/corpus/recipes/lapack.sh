# shellcheck shell=bash
precisions=(single double complex complex16)

build() {
    cp make.inc.example make.inc
    for part in BLAS/SRC SRC TESTING/{MATGEN,LIN,EIG}; do
        for precision in "${precisions[@]}"; do
            # Otherwise make deletes a module file that the next precision needs.
            make --eval=.SECONDARY: -C "$part" FC="$FC" "$precision"
        done
    done
}

exercise() {
    ulimit -s unlimited
    rm -f TESTING/*.out
    make -j1 -C TESTING FC="$FC" "${precisions[@]}" >&2
    grep -v 'Total time used' TESTING/*.out
}
