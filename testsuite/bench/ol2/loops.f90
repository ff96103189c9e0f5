! Cholesky's method, a column at a time, for the plain compiler. Inner loops follow the storage.
subroutine loops_packed(n, l)
  implicit none
  integer :: n, i, j, k, row_i, row_k
  double precision :: l(n * (n + 1) / 2), s

  do k = 1, n
    row_k = k * (k - 1) / 2
    l(row_k + k) = sqrt(l(row_k + k) - sum(l(row_k + 1:row_k + k - 1)**2))
    do i = k + 1, n
      row_i = i * (i - 1) / 2
      s = l(row_i + k)
      do j = 1, k - 1
        s = s - l(row_i + j) * l(row_k + j)
      end do
      l(row_i + k) = s / l(row_k + k)
    end do
  end do
end subroutine

subroutine loops_square(n, l)
  implicit none
  integer :: n, i, j, k
  double precision :: l(n, n)

  do k = 1, n
    l(k, k) = sqrt(l(k, k) - sum(l(k, 1:k - 1)**2))
    do j = 1, k - 1
      do i = k + 1, n
        l(i, k) = l(i, k) - l(i, j) * l(k, j)
      end do
    end do
    l(k + 1:, k) = l(k + 1:, k) / l(k, k)
  end do
end subroutine
