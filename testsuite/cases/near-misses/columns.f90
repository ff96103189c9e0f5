! Subscripts that run on into other columns, although their ranges are not known.

subroutine across(a, b, p, n, ld)
  real a(10, 10), b(ld, n)
  integer p(n)
! serial: J steps over whole columns
  do i = 1, n
    do j = 0, n
      do k = 1, p(j + 1)
        a(i, k + 1) = a(k + 10*j, 1)
      end do
    end do
  end do
! serial: the first element is past the end already
  do i = 1, n
    do k = 1, p(i)
      a(i, k + 1) = a(k + 10, 1)
    end do
  end do
! serial: the leading dimension is a factor
  do i = 1, n
    do j = 1, n
      b(i, j + 1) = b(p(j) + ld*j, 1)
    end do
  end do
end subroutine
