#!/bin/bash
# The partition runtime's Fortran module, with the plain compiler.
. "$(dirname "$0")/../tap.sh"

wanted='58 5 70 T
41 41 58 the name is stale
7 T
2
an argument is invalid
the element does not exist
an argument is invalid
the storage is too small for the array'

for flags in -O2 '-fdefault-integer-8 -fdefault-real-8' '-freal-4-real-16 -fno-underscoring'; do
    # shellcheck disable=SC2086
    ok "the module compiles with $flags" gfortran $flags -I"$BUILD/include" \
        "$ROOT/testsuite/cases/partition/module.f90" "$BUILD/lib/libkapok.a" ${LDFLAGS:-}
    is "and works" "$(./a.out 2>&1)" "$wanted"
done
done_testing
