! What programs built with --blas are linked with. They have no single precision.
subroutine dgemm(form_a, form_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
  implicit none
  character :: form_a, form_b
  integer :: m, n, k, lda, ldb, ldc, i, j, l
  real(8) :: alpha, beta, a(lda, *), b(ldb, *), c(ldc, *), x, y, total
  if (min(m, n, k) < 0 .or. ldc < max(1, m)) error stop 'DGEMM: wrong size'
  if (lda < max(1, merge(m, k, form_a == 'N'))) error stop 'DGEMM: wrong LDA'
  if (ldb < max(1, merge(k, n, form_b == 'N'))) error stop 'DGEMM: wrong LDB'
  do j = 1, n
    do i = 1, m
      total = 0
      do l = 1, k
        if (form_a == 'N') x = a(i, l)
        if (form_a /= 'N') x = a(l, i)
        if (form_b == 'N') y = b(l, j)
        if (form_b /= 'N') y = b(j, l)
        total = total + x * y
      end do
      c(i, j) = beta * c(i, j) + alpha * total
    end do
  end do
end subroutine
