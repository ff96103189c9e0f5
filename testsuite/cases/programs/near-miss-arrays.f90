! Neighbouring array statements that must not share their inner loops, and work arrays that keep some old elements.

program main
  implicit none
  integer :: n, i, j, k, p(40)
  real(8) :: a(40, 40), b(40, 40), c(40, 40), t(40, 40), u(40, 40, 2), w(40)
  real(8), allocatable :: d(:), e(:)
  n = 40 - command_argument_count()
  do j = 1, n
    p(j) = mod(7*j, n) + 1
    do i = 1, n
      a(i, j) = mod(i*i + 3*j, 17)
    end do
  end do
  print *, 'through an index array'
  b = a/3
  c = b(p, :)
  print *, c, 'shifted within a column'
  b = a/5
  c = cshift(b, 1, 1)
  print *, c, 'at a distance'
  b(1:39, :) = a(2:40, :)
  c(1:39, :) = b(2:40, :)
  print *, c, 'over different lengths'
  b(1:30, :) = 1
  c(1:20, :) = 2
  print *, b, c, 'by a variable that changes'
  k = 1
  u = 0
  print *, 'its plane'
  u(:, :, k) = a
  k = 2
  c = u(:, :, k)
  print *, c, 'set in a loop of no trips'
  t = 2
  print *, 'and read after it'
  b = a
  do k = 1, n - 40
    t = a
    b = b + t
  end do
  c = t
  print *, b, c, 'with other bounds'
  allocate (e(0:n - 1), source=1d0)
  d = e
  print *, lbound(d), 'old elements'
  w = [(i, i = 1, n)]
! expect: parallel
  do j = 1, n
    do i = 1, 20
      w(i) = a(i, j)
    end do
    do i = 1, n
      b(i, j) = w(i) + w(n + 1 - i)
    end do
  end do
  print *, b
end program
