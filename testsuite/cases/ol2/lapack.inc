subroutine COMPARE(n)
  implicit none
  integer, intent(in) :: n
  ELEMENT :: general(n, n), definite(n, n), rhs(n), solution(n), factors(n, n)
  ELEMENT :: a(n + 2, n), l(n * (n + 1) / 2), x(n), y(n)
  integer :: i, j, k, info, pivots(n), wanted(n)

  ! LAPACK picks complex pivots by another norm, so these elements all have one phase.
  do j = 1, n
    rhs(j) = cmplx(j, 1)
    do i = 1, n
      general(i, j) = cmplx(0.8, 0.6) * (sin(real(i * i + 7 * i * j)) + merge(n, 0, mod(3 * i, n) + 1 == j))
      factors(i, j) = cmplx(cos(real(i * j + i)), sin(real(i - 2 * j)))
    end do
  end do
  definite = matmul(factors, conjg(transpose(cmplx(factors, kind=8))))
  do i = 1, n
    definite(i, i) = real(definite(i, i), 8) + n
  end do

  factors = general
  solution = rhs
  call GETRF(n, n, factors, n, wanted, info)
  call GETRS('N', n, 1, factors, n, wanted, solution, n, info)
  a(1:n, :) = general
  x = rhs
  !OL2$ BEGIN
  LET A BE AN (N BY N) MATRIX;
  LET X BE A VECTOR OF ORDER (N);
  FOR K = 1, 2, ..., N;
    PARTITION A AFTER COLUMNS K-1, K AND AFTER ROW K-1;
    SET BELOW = A<2,2> COL VECTOR, ABOVE = A<1,2> COL VECTOR, LEFT = A<2,1>, RIGHT = A<1,3>;
    PARTITION LEFT, BELOW, AND A<2,3> AFTER ROW 1;
    SET DONE = LEFT<1> ROW VECTOR, PIVOT = BELOW<1> SCALAR, AND REST = A<2,3><1> ROW VEC;
    BELOW = BELOW - LEFT * ABOVE;
    PIVOTS(K) = MAXRSUB(BELOW) + K - 1;
    INTERCHANGE ROWS PIVOTS(K) AND K OF A;
    INTERCHANGE ROWS PIVOTS(K) AND K OF X;
    REST = (REST - DONE * RIGHT) / PIVOT;
  END;
  SET L TO THE LOWER TRIANGULAR PART OF A, U TO THE STRICTLY UPPER TRIANGULAR PART OF A;
  FOR K = 1, ..., N;
    PARTITION L AND X AFTER ROWS K-1, K;
    X<2> = (X<2> - L<2,1> * X<1>) / L<2,2>;
  END;
  FOR K = N, N-1, ..., 1;
    PARTITION U AND X AFTER COLUMNS K-1, K;
    X<2> = X<2> - U<2,3> * X<3>;
  END;
  !OL2$ END
  call check('pivots', all(pivots == wanted))
  call check('L', near([((a(i, j), i = j, n), j = 1, n)], &
                       [(factors(j, j), factors(j + 1:, j) * factors(j, j), j = 1, n)]))
  call check('U', near([(a(i, i + 1:), i = 1, n)], [(factors(i, i + 1:) / factors(i, i), i = 1, n)]))
  call check('solution by Crout', near(x, solution))

  factors = definite
  solution = rhs
  call POTRF('L', n, factors, n, info)
  call POTRS('L', n, 1, factors, n, solution, n, info)
  l = [(definite(i, 1:i), i = 1, n)]
  !OL2$ BEGIN
  FACTOR: FORWARD: LET L BE A LOWER TRIANGULAR MATRIX OF ORDER (N);
    LET X, Y, AND RHS BE VECTORS OF ORDER (N);
    FOR K = 1, 2, ..., N;
      PARTITION L, Y, AND RHS AFTER ROWS K-1 AND K;
      SET DONE = L<2,1> ROW VECTOR, PIVOT = L<2,2> SCALAR, BELOW = L<3,2> COLUMN VECTOR;
      PIVOT = SQRT(PIVOT - (CONJG(DONE), DONE));
      BELOW = (BELOW - L<3,1> * CONJG(DONE')) / PIVOT;
      Y<2> = (RHS<2> - DONE * Y<1>) / PIVOT;
  END FACTOR;
  BACKWARD: FOR K = N, N-1, ..., 1;
    PARTITION L, X, AND Y AFTER ROWS K-1 AND K;
    X<2> = (Y<2> - CONJG(L<3,2>)' * X<3>) / L<2,2>;
  END BACKWARD;
  !OL2$ END
  call check('factor', near(l, [(factors(i, 1:i), i = 1, n)]))
  call check('solution by Cholesky', near(x, solution))
contains
  logical function near(got, exact)
    ELEMENT, intent(in) :: got(:), exact(:)
    near = all(abs(got - exact) <= 200 * epsilon(abs(got)) * maxval(abs(exact)))
  end function

  subroutine check(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    print '(a, 1x, a, 2(1x, i0))', trim(merge('right', 'WRONG', holds)), what, n, storage_size(x)
  end subroutine
end subroutine
#undef ELEMENT
#undef COMPARE
#undef GETRF
#undef GETRS
#undef POTRF
#undef POTRS
