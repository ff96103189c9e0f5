# shellcheck shell=bash
read_flags+=(-ffixed-line-length-none)

# The compiler's vector EXP would round differently in each build.
build() {
    cmake -S . -B build -DCMAKE_Fortran_COMPILER="$(command -v "$FC")" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_Fortran_FLAGS_RELEASE='-O2 -std=legacy -fno-tree-vectorize'
    make -C build
}

# Runs a test program in its source folder, with some lines as its input.
try() { # PROGRAM [LINE...]
    echo "== $1"
    (cd "$(dirname "$1")" && printf '%s\n' "${@:2}" | "$OLDPWD/build/$1.ex")
}

exercise() {
    local matrix
    matrix=$(<INFO/saylr1)
    for program in BLASSM/{mvec,tester} FORMATS/{un,chkfmt,rvbr} INOUT/chk ITSOL/{riters,rilut} \
        MATGEN/MISC/zlatev; do
        try "$program"
    done
    for program in INFO/info1 INOUT/{hb2ps,hb2pic} ITSOL/riter2; do
        try "$program" "$matrix"
    done
    try MATGEN/FDIF/gen5 '10 10 1' point.mat
    try MATGEN/FDIF/genbl '10 10 1' 4 block.mat
    try MATGEN/FEM/fem 2 2
    try MATGEN/MISC/sobel 10
    try MATGEN/MISC/markov 10
    try UNSUPP/MATEXP/exp 0.1 0.00001 10
    try UNSUPP/MATEXP/phi 0.1 0.00001 10
    find . -name '*.mat' -o -name '*.hb' | sort | xargs cat
}
