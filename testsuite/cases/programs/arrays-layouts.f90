! Layouts change the pieces and no result. A serial axis is never split.
program layouts
  implicit none
  integer, parameter :: n = 21, m = 19
  real(8) :: u(0:n - 1, m), v(n, m), deep(n, m, 14), edge(m), line(50), s
  integer :: i, j, k, total
!CMF$ LAYOUT U(:BLOCK=6:PROCS=4, :BLOCK=10:PROCS=2), V(3:NEWS, :NEWS)
!CMF$ LAYOUT DEEP(:NEWS, :NEWS, :SERIAL), LINE(:NEWS)
!CMF$ ALIGN EDGE(J) WITH U(7, J)
  call fill(u, n*m, 1)
  call fill(deep, 14*n*m, 2)
  call fill(line, 50, 3)
! expect: parallel
  v = cshift(u, 5) - eoshift(u, -1, dim=2)
! expect: parallel
  where (v > 0) u = cshift(u, -1) + cshift(u, 2, 2)
! expect: parallel
  edge = sum(u, 1)
! expect: parallel
  u(7, :) = u(7, :)*edge
! expect: parallel
  u(1:n - 1:3, 2::2) = u(0:n - 2:3, 2::2)
! expect: parallel
  line(2:) = line(2:) + line(:49)
! expect: parallel
  forall (i=1:m) v(i, i) = u(i, m + 1 - i)
! expect: parallel
  deep = deep*spread(v, 3, 14)
! expect: serial
  deep(2, 3, :) = 0
  k = 14 - command_argument_count()
! expect: serial
  do i = 1, k
! expect: parallel
    do j = 1, m
      deep(1, j, i) = j
    end do
  end do
  total = 0
! expect: parallel
  do j = 2, m, 3
    k = k + 2
    s = v(1, j)
    total = total + j
    v(:, j) = v(:, j) + k*s
  end do
  print *, k, s, total, j
  call show(u, n*m)
  call show(v, n*m)
  call show(deep, 14*n*m)
  call show(line, 50)
end program

subroutine fill(a, n, key)
  integer :: n, key, i, k
  real(8) :: a(n)
  k = key
  do i = 1, n
    k = mod(k*1597 + 51749, 244944)
    a(i) = (k - 100000)/244945d0
  end do
end subroutine

subroutine show(a, n)
  integer :: n, i
  real(8) :: a(n)
  integer(8) :: h
  h = 1
  do i = 1, n
    h = ieor(h, transfer(a(i), h))
    h = ieor(h, ishft(h, 13))
    h = ieor(h, ishft(h, -7))
  end do
  print *, h
end subroutine
