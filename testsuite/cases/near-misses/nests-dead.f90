! A temporary that is substituted away leaves nothing behind.

subroutine substituted(a, b, c, n, k)
  real(8) a(0:n, 0:n), b(n, n), c(n, n), t
! serial: each column needs the one before it
  do j = 1, n
    a(k, j) = a(k, j - 1)/2
    t = 0.3d0*b(k, j)
    do i = 0, n
      a(i, j) = a(j, j) + t*c(k, k)
    end do
  end do
end subroutine
