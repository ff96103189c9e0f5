! Products that GEMM does not do.
! flags: --roundoff=1 --blas

subroutine products(a, b, c, d, s, n, flag)
  real(8) a(2*n, n), b(n, n), c(n, n), d(n, n)
  real s(n, n)
  logical flag(n)
! without blas: terms are skipped
  do j = 1, n
    do k = 1, n
      if (flag(k)) then
        do i = 1, n
          c(i, j) = c(i, j) + a(i, k)*b(k, j)
        end do
      end if
    end do
  end do
! without blas: the range is a triangle
  do j = 1, n
    do k = 1, j
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
      end do
    end do
  end do
! without blas: there are two results
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
        d(i, j) = d(i, j) - a(i, k)*b(k, j)
      end do
    end do
  end do
! without blas: the precisions differ
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + s(i, k)*b(k, j)
      end do
    end do
  end do
! without blas: the rows have gaps
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(2*i, k)*b(k, j)
      end do
    end do
  end do
end subroutine
