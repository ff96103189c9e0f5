# shellcheck shell=bash
# PRECISIONS may name fewer of the four test suites.
read -ra precisions <<<"${PRECISIONS:-single double complex complex16}"

build() {
    cp make.inc.example make.inc
    make FC="$FC" blaslib lapacklib tmglib
    make -C TESTING/LIN FC="$FC" "${precisions[@]}"
    make -C TESTING/EIG FC="$FC" "${precisions[@]}"
}

exercise() {
    ulimit -s unlimited
    rm -f TESTING/*.out
    make -j1 -C TESTING FC="$FC" "${precisions[@]}" >&2
    grep -v 'Total time used' TESTING/*.out
}
