! The algorithm of loops.f90 in OL/2.
subroutine ol2_packed(n, l)
  double precision :: l(n * (n + 1) / 2)
#include "columns.inc"
end subroutine

subroutine ol2_square(n, l)
  double precision :: l(n, n)
#include "columns.inc"
end subroutine

! The same steps without their arithmetic.
subroutine time_steps(n)
  integer, parameter :: rounds = 2000
  integer(8) :: start, finish, rate

  call system_clock(start, rate)
  !OL2$ BEGIN
  LET L BE A LOWER TRIANGULAR MATRIX OF ORDER (N);
  FOR I = 1, ..., ROUNDS;
    FOR K = 1, ..., N;
      PARTITION L AFTER ROWS K-1 AND K;
      SET A = L<2,1> ROW VECTOR, B = L<2,2> SCALAR, C = L<3,1>, D = L<3,2> COLUMN VECTOR;
    END;
  END;
  !OL2$ END
  call system_clock(finish)
  print '(a, f6.1, a)', 'the same in OL/2:', 1d9 * dble(finish - start) / dble(rate) / rounds / n, ' ns'
  stop
end subroutine
