! Solves a positive definite system by a blocked Cholesky factorization, written in OL/2.
!
!     kapok gfortran -O3 -march=native solve.f90 cholesky.f90 && ./a.out
program solve_system
  implicit none
  integer, parameter :: n = 300
  double precision, allocatable :: a(:, :), x(:)
  integer :: i, j

  allocate (a(n, n), x(n))
  do j = 1, n
    do i = 1, n
      a(i, j) = 1d0 / (1 + abs(i - j))
    end do
  end do
  x = sum(a, dim=2)
  call factor(n, a)
  call substitute(n, a, x)
  print '(a, l1)', 'largest error below 1e-10: ', maxval(abs(x - 1)) < 1d-10
end program
