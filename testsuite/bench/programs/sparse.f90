! Power iteration on a sparse matrix stored by rows.
! sizes: 50 5000 200000
program sparse
  implicit none
  integer, parameter :: width = 12
  real(8), allocatable :: values(:), x(:), y(:)
  integer, allocatable :: first(:), column(:)
  integer :: n, i, k, step

  read *, n
  allocate (values(width * n), column(width * n), first(n + 1), x(n), y(n))
  first = [(width * i + 1, i = 0, n)]
  do k = 1, width * n
    column(k) = 1 + mod(k / width + mod(k, width)**3, n)
    values(k) = (1 + mod(k, 5)) / (3d0 * width)
  end do
  x = 1
  do step = 1, 15000000 / n
    call apply(n, first, column, values, x, y)
    call apply(n, first, column, values, y, x)
    x = x / x(1)
  end do
  print *, x(n), sum(x)
end program

subroutine apply(n, first, column, values, x, y)
  implicit none
  integer :: n, first(n + 1), column(*), i, k
  real(8) :: values(*), x(n), y(n), total

  do i = 1, n
    total = 0
    do k = first(i), first(i + 1) - 1
      total = total + values(k) * x(column(k))
    end do
    y(i) = total
  end do
end subroutine
