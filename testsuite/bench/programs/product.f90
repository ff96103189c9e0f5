! A matrix product in the order of a textbook.
! sizes: 12 100 900
program product
  implicit none
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: n, i, j, repeat

  read *, n
  allocate (a(n, n), b(n, n), c(n, n))
  do j = 1, n
    do i = 1, n
      a(i, j) = 1d0 / (i + j)
      b(i, j) = mod(i * j, 7) - 3
    end do
  end do
  c = 0
  do repeat = 1, max(1, 400000000 / n**3)
    call multiply(n, a, b, c)
  end do
  print *, c(1, 1), c(n, n), sum(c)
end program

subroutine multiply(n, a, b, c)
  implicit none
  integer :: n, i, j, k
  real(8) :: a(n, n), b(n, n), c(n, n)

  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine
