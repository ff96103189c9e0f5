! flags: -O2
! kapok: --min-work=20000
! Too little work for a team, but enough for the kernel's vectors; and the same with an overlap.
subroutine rotate(v, ld, n, i, j, c, s)
  integer :: ld, n, i, j, m
  real(8) :: v(ld, *), c, s, a, b, cosine, sine
  cosine = c
  sine = s
  do m = 1, n
    a = v(m, j)
    b = v(m, i)
    v(m, j) = cosine*a + sine*b
    v(m, i) = cosine*b - sine*a
  end do
  c = a
end subroutine

program vectors_alone
  real(8) :: v(9000, 3), c
  integer :: n, k
  v = reshape([(modulo(k*0.618d0, 1d0), k = 1, size(v))], shape(v))
  do n = 1, 13
    c = 0.6d0
    call rotate(v, 9000, 2**n + 1, 1, 2, c, 0.8d0)
    call rotate(v, 7, 2**n + 1, 2, 1, c, 0.1d0)
    print *, c, sum(v)
  end do
end program
