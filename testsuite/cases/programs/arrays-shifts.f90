! Shifts of any amount along any axis, SPREAD and TRANSPOSE, also onto their own operand.
program shifts
  implicit none
  real(8), allocatable :: a(:, :), b(:, :), s(:, :), v(:), x(:)
  integer :: n, m, k, i
  n = 11 + command_argument_count()
  m = 6 + command_argument_count()
  allocate (a(n, m), b(n, m), s(n, n), v(-3:196), x(200))
  call fill(a, n*m, 1)
  call fill(s, n*n, 2)
  call fill(v, 200, 3)
! expect: parallel
  b = cshift(a, 1) - 2*cshift(-a, -2, 1) + eoshift(a, 1, dim=2)*eoshift(a, -3, 7d0, 1)
  call show(b, n*m)
  do k = -24, 24
! expect: parallel
    b = cshift(eoshift(a, k, b(1, 1)), 2 - k) + eoshift(cshift(a, k, 2), k/4, dim=2)
    call show(b, n*m)
! expect: parallel
    a = cshift(cshift(a, k, 1), -k, 2)*0.5d0 + b*0.25d0
! expect: parallel
    a = cshift(cshift(a, k/3, 1), k, 2) + b
! expect: parallel
    b = eoshift(b, k/8, 1d0, 2)*0.5d0
! expect: parallel
    a = cshift(a, k, 2) - cshift(a, 1)*0.5d0
! expect: parallel
    v = cshift(v, 9*k) + 0.5d0*eoshift(v, -k)
  end do
  call show(a, n*m)
  call show(v, 200)
! expect: parallel
  x = exp(cshift(v, 1)*1d-9) + [(i*0.5d0, i=400, 1, -2)]
  call show(x, 200)
! expect: parallel
  s = transpose(s) + spread(a(:, 2), 1, n)*spread(s(3, :), 2, n)
  call show(s, n*n)
! expect: parallel
  a(2:n - 1, 2:m - 1) = a(:n - 2, 2:m - 1) + a(3:, 2:m - 1) + a(2:n - 1, :m - 2) + a(2:n - 1, 3:)
  call show(a, n*m)
  ! An axis that is shorter than the shift.
  b(:n - 9, :) = cshift(a(:n - 9, :), 3)
  call show(b, n*m)
! expect: serial
  b = cshift(a, [(i, i=1, m)])
  call show(b, n*m)
! expect: serial
  s = matmul(s, s)
  call show(s, n*n)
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
