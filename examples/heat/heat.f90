! A cold plate with one hot edge.
program heat
  use plate
  implicit none
  integer, parameter :: n = 400, steps = 500
  real(dp) :: a(0:n+1, 0:n+1), b(0:n+1, 0:n+1)
  integer :: step, j

  a = 300
  a(:, 0) = 900
  b = a
  do step = 1, steps / 2
    do j = 1, n
      call advance_column(n, j, a, b)
    end do
    do j = 1, n
      call advance_column(n, j, b, a)
    end do
  end do
  do j = 1, 31, 10
    print '(a, i3, a, f20.14)', 'column', j, ':', a(n / 2, j)
  end do
  print '(a, f20.14)', 'mean:     ', sum(a(1:n, 1:n)) / n**2
end program
