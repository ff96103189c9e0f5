#!/bin/bash
# OL/2 blocks: programs that run.
. "$(dirname "$0")/../tap.sh"
cp "$ROOT"/testsuite/cases/ol2/* .
export KAPOK_FLAGS=--strict

# Lowers without generating kernels, which are most of the time of a build.
build_serially() { # FILE FLAG...
    "$KAPOK" translate --annotate-only "${@:2}" "$1" -o "lowered-$1" &&
        gfortran "${@:2}" "lowered-$1" "$BUILD/lib/libkapok.a"
}

exits "the plain compiler refuses a block" 1 gfortran -fsyntax-only forms.f
ok "every form builds" build_serially forms.f -O2 -fcheck=bounds
is "and gives the right values" "$(./a.out)" "$(<forms.out)"

awk '{ printf "%-72sFORM%04d\r\n", $0, NR }' forms.f >cards.f
ok "numbered cards with CR LF build under other default kinds" \
    build_serially cards.f -fdefault-integer-8 -fdefault-real-8 -fno-underscoring
is "and give the same values" "$(./a.out)" "$(<forms.out)"

ok "all pairs of shapes build" "$KAPOK" --min-work=0 gfortran shapes.f90
is "and agree with array syntax" "$(OMP_NUM_THREADS=1 ./a.out)" "6880 checks"

if gfortran -llapack -shared -o probe.so 2>/dev/null; then
    ok "Crout and Cholesky build in four kinds" "$KAPOK" gfortran lapack.F90 -llapack
    is "and agree with LAPACK" "$(./a.out | cut -d ' ' -f 1 | uniq -c | xargs)" "96 right"
else
    skip "Crout and Cholesky agree with LAPACK" "LAPACK is not installed"
fi

ok "errors that depend on the data get past the compiler" build_serially failures.f90
like "with a warning of a missing label" "$OUTPUT" 'failures.f90:39:23: warning: .*no label NOWHERE'
ok "nothing stops a right run" ./a.out 0
is "each wrong one stops with file, line and shapes" \
    "$(for i in {1..21}; do ./a.out "$i" 2>&1 && echo "status 0"; done)" "$(<failures.out)"

ok "the example builds without a warning" \
    "$KAPOK" gfortran -O1 -std=f2018 -Wall -Wextra -Werror "$ROOT"/examples/ol2/*.f90
like "and solves its system" "$(./a.out)" 'largest error below 1e-10: T'
done_testing
