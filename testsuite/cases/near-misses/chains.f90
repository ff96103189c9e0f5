! Neighbouring loops that must not run in one pass.

subroutine neighbours(x, y, n, m)
  real x(n), y(n)
! without chain: the ranges differ
  do i = 1, n
    x(i) = 2*x(i)
  end do
  do i = 1, m
    y(i) = x(i)
  end do
end subroutine

subroutine recounted(x, y, p, n, k)
  real x(n), y(n)
  integer p(n)
! without chain: the second loop reads the first one's last value
  do i = 1, n
    t = 2*x(i)
    x(i) = t
  end do
  do i = 1, n
    y(i) = t
  end do
end subroutine
