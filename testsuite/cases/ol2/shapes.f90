! OL/2 against Fortran's array operations, for all shapes in both kinds of storage. The values are
! small integers, so both are exact.
program shapes
  implicit none
  integer, parameter :: orders(5) = [0, 1, 2, 5, 53]
  integer :: i, checks = 0

  do i = 1, size(orders)
    call compare(orders(i), checks)
  end do
  print '(i0, a)', checks, ' checks'
end program

subroutine compare(n, checks)
  implicit none
  integer, intent(in) :: n
  integer, intent(inout) :: checks
  double precision, dimension(n, n) :: first, second, got, outer, inner
  double precision :: x(n), y(n)
  integer :: s, t, i, k

  first = reshape([(mod(i * i, 7) - 3, i = 1, n * n)], [n, n])
  second = reshape([(mod(5 * i, 11) - 5, i = 1, n * n)], [n, n])
  x = [(mod(i, 5) - 1, i = 1, n)]
  !OL2$ BEGIN
  LET FIRST, SECOND, GOT, OUTER, INNER BE MATRICES OF ORDER (N), X, Y BE VECTORS OF ORDER (N);
  FOR S = 0, ..., 13;
    FOR K = S, ..., 0; SET A = OUTER; END;
    FOR K = 1, ..., IS(S, 1); SET A = OUTER LT; END;
    FOR K = 1, ..., IS(S, 2); SET A = OUTER UT; END;
    FOR K = 1, ..., IS(S, 3); SET A = OUTER SLT; END;
    FOR K = 1, ..., IS(S, 4); SET A = OUTER SUT; END;
    FOR K = 1, ..., IS(S, 5); SET A = OUTER TRIDIAGONAL; END;
    FOR K = 1, ..., IS(S, 6); SET A = OUTER DIAGONAL; END;
    FOR K = 1, ..., IS(S, 7); LET A BE A MATRIX OF ORDER (N); END;
    FOR K = 1, ..., IS(S, 8); LET A BE AN LT MATRIX OF ORDER (N); END;
    FOR K = 1, ..., IS(S, 9); LET A BE A UT MATRIX OF ORDER (N); END;
    FOR K = 1, ..., IS(S, 10); LET A BE AN SLT MATRIX OF ORDER (N); END;
    FOR K = 1, ..., IS(S, 11); LET A BE AN SUT MATRIX OF ORDER (N); END;
    FOR K = 1, ..., IS(S, 12); LET A BE A TRIDIAGONAL MATRIX OF ORDER (N); END;
    FOR K = 1, ..., IS(S, 13); LET A BE A DIAGONAL MATRIX OF ORDER (N); END;
    FOR T = 0, ..., 13;
      FOR K = T, ..., 0; SET B = INNER; END;
      FOR K = 1, ..., IS(T, 1); SET B = INNER LT; END;
      FOR K = 1, ..., IS(T, 2); SET B = INNER UT; END;
      FOR K = 1, ..., IS(T, 3); SET B = INNER SLT; END;
      FOR K = 1, ..., IS(T, 4); SET B = INNER SUT; END;
      FOR K = 1, ..., IS(T, 5); SET B = INNER TRIDIAGONAL; END;
      FOR K = 1, ..., IS(T, 6); SET B = INNER DIAGONAL; END;
      FOR K = 1, ..., IS(T, 7); LET B BE A MATRIX OF ORDER (N); END;
      FOR K = 1, ..., IS(T, 8); LET B BE AN LT MATRIX OF ORDER (N); END;
      FOR K = 1, ..., IS(T, 9); LET B BE A UT MATRIX OF ORDER (N); END;
      FOR K = 1, ..., IS(T, 10); LET B BE AN SLT MATRIX OF ORDER (N); END;
      FOR K = 1, ..., IS(T, 11); LET B BE AN SUT MATRIX OF ORDER (N); END;
      FOR K = 1, ..., IS(T, 12); LET B BE A TRIDIAGONAL MATRIX OF ORDER (N); END;
      FOR K = 1, ..., IS(T, 13); LET B BE A DIAGONAL MATRIX OF ORDER (N); END;
      OUTER = 99; A = FIRST; B = SECOND;
      GOT = A*B; K = CHECK(1);
      GOT = -(A + B')/2 - 3*A' + B*2; K = CHECK(2);
      GOT = (A - B)*(A*B)' - B*A; K = CHECK(3);
      Y = A*X - (X'*B)' + B'*(A*X); K = CHECK(4);
      A = A - B*B'; GOT = A; K = CHECK(5);
      A = FIRST; A = A' + A*B; GOT = A; K = CHECK(6);
      A = FIRST; A = A + X*X' - B; GOT = A; K = CHECK(7);
      A = FIRST; PARTITION A, B AFTER ROW N/3;
      FOR I = 1, ..., IS(MOD(S, 7), 1) * IS(MOD(T, 7), 2);
        A<2,2> = A<2,2> - A<2,1>*B<1,2>; A<2,1> = B<2,2>*A<2,1> + B<1,2>';
        GOT = A; K = CHECK(8);
      END;
    END;
  END;
  !OL2$ END
contains
  integer function is(value, wanted)
    integer, intent(in) :: value, wanted
    is = merge(1, 0, value == wanted)
  end function

  ! The elements of `full` that a shape holds, and `other` elsewhere.
  function shaped(code, full, other)
    integer, intent(in) :: code, other
    double precision, intent(in) :: full(n, n)
    double precision :: shaped(n, n)
    integer, parameter :: low(0:6) = [-99, -99, 0, -99, 1, -1, 0], high(0:6) = [99, 0, 99, -1, 99, 1, 0]
    integer :: row, column

    shaped = other
    do column = 1, n
      do row = max(1, column - high(mod(code, 7))), min(n, column - low(mod(code, 7)))
        shaped(row, column) = full(row, column)
      end do
    end do
  end function

  integer function check(case)
    integer, intent(in) :: case
    double precision, dimension(n, n) :: a, b, wanted
    integer :: m

    a = shaped(s, first, 0)
    b = shaped(t, second, 0)
    m = n / 3
    select case (case)
    case (1)
      wanted = matmul(a, b)
    case (2)
      wanted = -(a + transpose(b)) / 2 - 3 * transpose(a) + b * 2
    case (3)
      wanted = matmul(a - b, transpose(matmul(a, b))) - matmul(b, a)
    case (4)
      wanted = got + sum(abs(y - (matmul(a, x) - matmul(x, b) + matmul(matmul(a, x), b))))
    case (5)
      wanted = shaped(s, a - matmul(b, transpose(b)), 0)
    case (6)
      wanted = shaped(s, transpose(a) + matmul(a, b), 0)
    case (7)
      wanted = shaped(s, a + spread(x, 2, n) * spread(x, 1, n) - b, 0)
    case default
      a(m + 1:, m + 1:) = a(m + 1:, m + 1:) - matmul(a(m + 1:, :m), b(:m, m + 1:))
      a(m + 1:, :m) = matmul(b(m + 1:, m + 1:), a(m + 1:, :m)) + transpose(b(:m, m + 1:))
      wanted = shaped(s, a, 0)
    end select
    if (any(got /= wanted) .or. any(outer /= shaped(s, outer, 99))) print *, 'WRONG', case, n, s, t
    checks = checks + 1
    check = 0
  end function
end subroutine
