#!/bin/bash
# OL/2 blocks: what is refused at compile time, and its near misses.
. "$(dirname "$0")/../tap.sh"

# The statements are on line 8.
write() { # STATEMENTS
    cat >block.f90 <<END
subroutine s(n, given, a, p, x, z)
  integer, parameter :: four = 4
  real(8), intent(in) :: given(4)
  real(8) :: a(4, 4), p(10), x(4), w(4); complex :: z(4); integer :: counts(4)
  !OL2\$ BEGIN
  LET A BE A MATRIX OF ORDER (FOUR), P BE AN LT MATRIX OF ORDER (4), X BE A VECTOR OF ORDER (4);
  PARTITION A AFTER ROW 1 AND COLUMNS 3, 1; PARTITION P, X AFTER ROW 1;
  $1
  !OL2\$ END
end
END
}

refused() { # STATEMENTS MESSAGE
    write "$1"
    like "refused: ${1:0:60}" "$("$KAPOK" translate block.f90 2>&1 >/dev/null; echo "status $?")" \
        "block.f90:[89]:[0-9]+: error: $2.*status 1"
}

accepted() { # STATEMENTS
    write "$1"
    is "accepted: $1" "$("$KAPOK" translate block.f90 2>&1 >/dev/null; echo "status $?")" "status 0"
}

refused 'SET E = A<3,4> LOWER TRIANGULAR;' 'A \(4 by 4 matrix\) has no block <3,4>: .* 2 by 3 blocks'
refused 'SET E TO THE LOWER TRIANGULAR PART OF A<3,4>;' '.*no block <3,4>'
refused 'SET E = P<1,2>;' 'P \(4 by 4 lower triangle\) has no block <1,2>'
refused 'SET E = A<1>;' '.*no block <1>'
refused 'SET E = X<1,0>;' '.*no block <1,0>'
refused 'SET E = A<2,2><1>;' 'a block of A \(3 by 2 matrix\) is not partitioned'
refused 'SET E = A; SET F = E<1,1>;' 'E .* is not partitioned'
accepted 'SET E = A<2,2>; PARTITION A<2,2> AFTER ROW 1; SET F = E<2>;'
accepted 'SET E = A<2,2>; PARTITION A<N,N> AFTER ROW 1; SET F = E<2>;'
accepted 'FOR K = 1, ..., N; PARTITION A AFTER ROWS 1, 2, 3; END; SET E = A<4>;'
write 'PARTITION A AFTER ROWS I, J AND AFTER COLUMNS K, L; SET E = A<3,4> LOWER TRIANGULAR;'
ok "where the lines move, a missing block is left to the run" "$KAPOK" translate block.f90 -o out.f90
like "after a warning" "$OUTPUT" 'block.f90:8:63: warning: .*no block <3,4>'

refused 'SET E = X<2>; PARTITION X AFTER ROW 1; E = 0;' 'E \(3 by 1 vector\) is stale'
refused 'SET E = A<2,2> UT; PARTITION A AFTER ROW 1; E = 0;' 'E .* is stale'
accepted 'SET E = A UT, F = A; PARTITION A AFTER ROW 1; E = F;'
accepted 'SET E = X<2>; FOR K = 1, ..., N; PARTITION X AFTER ROW 1; END; E = 0;'

refused "X = X + X';" 'the operands of \+ do not conform: 4 by 1 and 1 by 4'
refused 'X = X - 1;' 'the operands of - do not conform: 4 by 1 and 1 by 1'
refused 'X = A*X<2>;' 'the operands of \* do not conform: 4 by 4 and 3 by 1'
refused 'X = A*A;' 'the two sides do not conform: 4 by 1 and 4 by 4'
refused 'T = (X, X<2>);' 'the operands of an inner product do not conform'
refused 'X = X/A;' 'an array \(4 by 4\) stands where a scalar is needed'
refused 'T = SQRT(X);' 'an array \(4 by 1\) stands'
accepted "X = X<1>*X/A<1,1> + X*(X'*X); T = (X', A*X);"
accepted 'SET E = X<1>; FOR K = 1, 2; SET E = X; END; X = X + E;'

refused 'SET E = X<2> SCALAR;' 'a block of X \(3 by 1 vector\) is not the SCALAR that is declared for E'
refused 'SET E = A<2,1> ROW VECTOR;' '.*not the ROW VECTOR'
refused 'SET E = A<1,2> COLUMN;' '.*not the COLUMN VECTOR'
refused 'SET E = P UT;' 'P .* has no part that is a whole upper triangle'
refused 'PARTITION P AFTER ROW 1 AND COLUMN 1;' 'P .* but not both'
refused 'INTERCHANGE ROWS 1 AND 2 OF P;' 'P .* is not rectangular'
refused 'INTERCHANGE COLUMNS 1 AND 5 OF A;' 'A .* has no column 5'

refused 'LET P BE A UT MATRIX OF ORDER (5);' 'P cannot be .*takes 15 elements, and the Fortran array has 10'
refused 'LET A BE A (5 BY 1) MATRIX;' 'A cannot be .*the Fortran array is 4 by 4'
refused 'LET B BE A (2 BY 3) DIAGONAL MATRIX;' '.*that shape is square'
refused 'LET B BE A MATRIX;' 'the LET of B needs an ORDER'
refused 'LET B BE A VECTOR OF ORDER (-1);' 'this size is negative'
refused 'LET B BE A SYMMETRIC MATRIX OF ORDER (2);' 'symmetric'
refused 'LET COUNTS BE A VECTOR OF ORDER (4);' '.*must be a real or complex variable'
refused 'LET Z BE A REAL VECTOR OF ORDER (4);' 'the Fortran array Z is complex'
refused 'LET Z BE A VECTOR OF ORDER (4); SET X = Z;' 'X already names an array of another type'
refused 'LET GIVEN BE A VECTOR OF ORDER (4); GIVEN = X;' '.*GIVEN, which is INTENT\(IN\)'
refused 'X = X + W;' 'the Fortran array W needs a LET'
refused 'PARTITION B AFTER ROW 1;' 'B has had no LET or SET'
refused 'FOR K = 1, 2; X = X*E; SET E = A<1,1>; END;' 'E is used before its LET or SET'
accepted 'LET GIVEN BE A VECTOR OF ORDER (4); X = GIVEN*W(N)/SUM(W); W(1) = X(2);'

refused 'FOR K = 1, 1, ..., 4; END;' 'the first two values'
refused 'FOR K = 1, ..., 4, 5; END;' 'a progression is written'
refused 'FOR X = 1, 2; END;' 'the variable of a FOR'
refused 'FOR K = 1, 2;' 'this FOR has no END'
refused 'END;' 'there is nothing for this END'
refused 'ONE: FOR K = 1, 2; END OTHER;' 'no open statement has the label'
refused 'ON ZERODIVIDE GO TO 10;' 'no statement has the label 10'
refused 'ON ZERODIVIDE GO TO IN; FOR K = 1, 2; IN: X = 0; END;' '.*outside any FOR'
refused 'X = 0' 'syntax error in OL/2: the last statement'
refused 'X = X + * X;' "syntax error in OL/2: unexpected '\*'"
refused $'X = \xff;' 'syntax error in OL/2: unexpected character'
refused '/* X = 0;' 'this comment has no end'
refused '!OL2$ X = 0;' 'the lines of an OL/2 block take no OL2'
refused "X = $(printf 'X+%.0s' {1..600})X;" 'this expression nests more than 500'
refused "$(printf 'FOR K = 1, 2;%.0s' {1..60})" 'loops nest more than 50 deep'

write 'X = 0;'
sed -i 9d block.f90
exits "a block without its END is refused by the wrapper" 1 "$KAPOK" gfortran -c block.f90
like "at its beginning" "$OUTPUT" 'block.f90:5:1: error: this block has no OL2\$ END'
done_testing
