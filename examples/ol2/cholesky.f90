! Overwrites the lower triangle of A with L, where A = L L'. Each panel of columns is brought up to
! date by one matrix product; inside it the same is done with narrow strips, and then columns.
subroutine factor(n, a)
  implicit none
  integer, intent(in) :: n
  double precision, intent(inout) :: a(n, n)
  integer, parameter :: wide = 144, narrow = 12
  integer :: i, j, k

  !OL2$ BEGIN
  LET A BE A LOWER TRIANGULAR MATRIX OF ORDER (N);
  FOR I = 0, WIDE, ..., N-1;
    PARTITION A AFTER ROWS I AND I+WIDE;
    SET TOP = A<2,2>, BOTTOM = A<3,2>;
    TOP = TOP - A<2,1>*A<2,1>';
    BOTTOM = BOTTOM - A<3,1>*A<2,1>';
    FOR J = 0, NARROW, ..., MIN(WIDE, N-I) - 1;
      PARTITION TOP AND BOTTOM AFTER COLUMNS J AND J+NARROW;
      SET CORNER = TOP<2,2>, MIDDLE = TOP<3,2>, STRIP = BOTTOM<2>, DONE = TOP<2,1>;
      CORNER = CORNER - DONE*DONE';
      MIDDLE = MIDDLE - TOP<3,1>*DONE';
      STRIP = STRIP - BOTTOM<1>*DONE';
      FOR K = 1, 2, ..., MIN(NARROW, N-I-J);
        PARTITION CORNER, MIDDLE, AND STRIP AFTER COLUMNS K-1 AND K;
        SET R = CORNER<2,1> ROW VECTOR, D = CORNER<2,2> SCALAR;
        D = SQRT(D - (R,R));
        CORNER<3,2> = (CORNER<3,2> - CORNER<3,1>*R')/D;
        MIDDLE<2> = (MIDDLE<2> - MIDDLE<1>*R')/D;
        STRIP<2> = (STRIP<2> - STRIP<1>*R')/D;
      END;
    END;
  END;
  !OL2$ END
end subroutine

! Overwrites X with the solution of L L' y = x.
subroutine substitute(n, l, x)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: l(n, n)
  double precision, intent(inout) :: x(n)
  integer :: k

  !OL2$ BEGIN
  LET L BE A LOWER TRIANGULAR MATRIX OF ORDER (N), X BE A VECTOR OF ORDER (N);
  FOR K = 1, 2, ..., N;
    PARTITION L AND X AFTER ROWS K-1 AND K;
    X<2> = X<2>/L<2,2>;
    X<3> = X<3> - L<3,2>*X<2>;
  END;
  FOR K = N, N-1, ..., 1;
    PARTITION L AND X AFTER ROWS K-1 AND K;
    X<2> = (X<2> - (L<3,2>, X<3>))/L<2,2>;
  END;
  !OL2$ END
end subroutine
