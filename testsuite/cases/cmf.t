#!/bin/bash
# The CM Fortran dialect, its library, and kapok explain --layouts.
# shellcheck source=testsuite/tap.sh
. "$(dirname "$0")/../tap.sh"
cases=$ROOT/testsuite/cases/cmf

fixed() { # FILE, with statements on standard input; directives stay in column one
    sed '/^CMF/!s/^/      /' >"$1"
}

for name in heat syntax; do
    ok "$name builds" "$KAPOK" --strict --min-work=0 gfortran -O1 "$cases/$name.fcm" -o "$name"
    is "without a word" "$OUTPUT" ""
    is "and prints its results" "$(OMP_NUM_THREADS=2 "./$name")" "$(cat "$cases/$name.out")"
done

ok "translate gives plain Fortran" "$KAPOK" translate "$cases/syntax.fcm" -o plain.f
# shellcheck disable=SC2046
ok "which compiles without the included files" gfortran plain.f $("$KAPOK" config --libs)
is "and prints the same" "$(./a.out)" "$(cat "$cases/syntax.out")"

ok "the library links" "$KAPOK" --strict gfortran "$cases/library.FCM" -o library
is "without a word" "$OUTPUT" ""
is "and works" "$(OMP_NUM_THREADS=1 ./library)" "$(cat "$cases/library.out")"
is "on three threads only the count differs" "$(OMP_NUM_THREADS=3 ./library)" \
    "$(sed 's/processors 1/processors 3/' "$cases/library.out")"

fixed passes.fcm <<'EOF'
REAL A(8,8)
CMF$  LAYOUT A(:SERIAL,:NEWS)
CALL CLEAR(A)
END
SUBROUTINE CLEAR(X)
REAL X(:,:)
X = 0
END
EOF
like "check names a procedure as the user does" "$("$KAPOK" check passes.fcm)" \
    "passes.fcm:3:18: error: .* of 'clear' \[cmf-argument-layout\]. *CALL CLEAR\(A\)"

fixed shift.f <<'EOF'
INTEGER, ARRAY(2,3) :: A
A = RESHAPE([1:6], [2,3])
PRINT '(6I2)', CSHIFT(A,2,1), CSHIFT(A,DIM=2,SHIFT=1)
END
EOF
exits "another suffix is not the dialect" 1 "$KAPOK" gfortran shift.f
"$KAPOK" --cm-fortran gfortran shift.f
is "unless a switch says so; shifts are in the standard's order" "$(./a.out)" \
    $' 1 2 3 4 5 6\n 3 4 5 6 1 2'
sed -i 's/CSHIFT(A,DIM=2,SHIFT=1)/EOSHIFT(A,2,SHIFT=-1),\n     \&  EOSHIFT(A,1,1,9)/' shift.f
"$KAPOK" --cm-fortran --cm-shift-order gfortran shift.f
is "or by a switch in the old one" "$(./a.out)" $' 3 4 5 6 1 2\n 0 0 1 2 3 4\n 2 9 4 9 6 9'

fixed caller.fcm <<'EOF'
REAL X(4,3)
X = 2
CALL SHOW(X(2:,:), 'sum')
END
EOF
fixed show.fcm <<'EOF'
SUBROUTINE SHOW(A, WORD)
CHARACTER*(*) WORD
REAL A(:,:)
CMF$ LAYOUT A(:,:)
PRINT '(A,2I2,F5.1)', WORD, DSHAPE(A), TOTAL(A(:,1))
END
EOF
fixed total.fcm <<'EOF'
FUNCTION TOTAL(V)
DIMENSION V(:)
TOTAL = SUM(V)
END
EOF
ok "files with assumed-shape dummies compile alone" "$KAPOK" gfortran -c caller.fcm show.fcm total.fcm
ok "and link" "$KAPOK" --strict gfortran caller.o show.o total.o -o together
is "with their interfaces" "$OUTPUT$(./together)" "sum 3 3  6.0"
ar rc libshow.a show.o total.o
ok "from an archive too" "$KAPOK" --strict gfortran caller.o -L. -lshow -o archived
is "with the same result" "$(./archived)" "sum 3 3  6.0"
exits "a link without Kapok fails" 1 gfortran caller.o show.o total.o
like "and names the procedure" "$OUTPUT" "undefined reference to .show_"
sed -i 's/X(2:,:)/X(:,1)/' caller.fcm
"$KAPOK" gfortran -c caller.fcm
exits "an argument of the wrong rank fails the link" 1 "$KAPOK" gfortran caller.o show.o total.o
like "with the compiler's reason" "$OUTPUT" "Rank mismatch"

fixed scan.fcm <<'EOF'
INCLUDE '/usr/include/cm/CMF_defs.h'
REAL A(8)
CALL CMF_SCAN_ADD(A,A,CMF_NULL,1,CMF_UPWARD,CMF_INCLUSIVE,0,M)
END
EOF
exits "a routine that is not provided fails the link" 1 "$KAPOK" gfortran scan.fcm
like "and is named" "$OUTPUT" "scan.fcm:3:12: warning: .*does not provide .*'cmf_scan_add'"
printf '      SUBROUTINE CMF_SCAN_ADD(A,B,I,J,K,L,M,N)\n      REAL A(8),B(8)\n      END\n' >>scan.fcm
ok "a program may define it" "$KAPOK" gfortran scan.fcm
is "and hears nothing" "$OUTPUT" ""
printf '      LOGICAL L(4)\n      CALL CMF_RANDOM(L, 1)\n      END\n' >wrong.fcm
exits "CMF_RANDOM of a logical array is refused" 1 "$KAPOK" gfortran wrong.fcm
like "at its place" "$OUTPUT" "wrong.fcm:2:12: error: 'cmf_random' needs"
printf '      CALL CM_TIMER_START(64)\n      END\n' >timer.fcm
"$KAPOK" gfortran timer.fcm
exits "there are 64 timers" 1 ./a.out

fixed stale.f <<'EOF'
REAL A(8,8)
CMF$ LAYOUT A(:NEWS,:NEWS,:SERIAL)
END
EOF
ok "a faulty directive does not stop the build" "$KAPOK" --strict gfortran -c stale.f
like "but draws a warning" "$OUTPUT" "stale.f:2:13: warning: 'a' has rank 2, not 3 \[cmf-rank\]"
ok "--cm-nodirective" "$KAPOK" --cm-nodirective gfortran -c stale.f
is "makes it a comment" "$OUTPUT" ""

ok "explain --layouts" "$KAPOK" explain --layouts --processors=4 "$cases/layouts.f"
is "prints homes, geometries, owners and pictures" "${OUTPUT//$cases\//}" "$(cat "$cases/layouts.out")"
ok "with switches" "$KAPOK" explain --layouts --cm-padding=8 --cm-fecommon "$cases/layouts.f"
like "subgrids are padded" "$OUTPUT" $'b in s\n[^/]*subgrid: 10 x 4\n  padding: 60\n'
like "and COMMON has another home" "$OUTPUT" $'c in s\n  home: front end'
exits "there must be a processor" 2 "$KAPOK" explain --layouts --processors=0 "$cases/layouts.f"

cp "$ROOT"/examples/cmf/* .
ok "the example builds" make -s FC="$KAPOK --strict gfortran"
like "and runs" "$OUTPUT$(./life)" "^ *generation +100: +[1-9][0-9]* cells"

done_testing
