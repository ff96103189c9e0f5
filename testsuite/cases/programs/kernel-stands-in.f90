! A long nest is compiled once, as its kernel, which must also serve for no, one and few iterations.
module grid
  real(8) :: u(6, 50), w(6), top
end module
program stands_in
  use grid
  integer :: n
  u = 2
  do n = -1, 50, 1 + command_argument_count()
    call smooth(n, 6 + mod(n, 2) * 2)
    print *, sum(u), w(1), top
  end do
end program
subroutine smooth(n, m)
  use grid
  top = 0
  last = min(n, 48)
! expect: parallel
  do j = 1, last
    do i = 1, 6
      w(i) = u(i, j) / 3
    end do
    do i = 1, m
      t = w(min(i, 6))
      t = t + 1
      t = t * t
      t = t / 7
      t = t + j
      t = sqrt(t)
      t = t + i
      t = t / 2
      u(i, j) = t
      top = max(top, u(i, j))
    end do
  end do
end subroutine
