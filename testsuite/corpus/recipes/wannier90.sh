# shellcheck shell=bash
build() {
    printf '%s\n' "F90 = $FC" 'FCOPTS = -O2 -fallow-argument-mismatch' 'LIBS = -llapack -lblas' >make.inc
    make -j1 wannier
}

exercise() {
    local input
    for test in example01 example02 example03 example04 example05 basic1 basic2; do
        input=$(compgen -G "test-suite/tests/testw90_$test/*.win" | grep -v benchmark)
        (cd "${input%/*}" && find . -name '*.bz2' -exec bunzip2 -kf {} + &&
            "$OLDPWD/wannier90.x" "$(basename "$input" .win)")
        grep -E 'WF centre|Omega|Sum of centres' "${input%.win}.wout"
    done
}
