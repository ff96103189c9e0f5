! Neighbouring array statements share a loop, and dead arrays between them vanish.
program fusion
  implicit none
  real(8), parameter :: w(3) = [0.5d0, 0.3d0, 0.2d0]
  real(8), allocatable :: a(:, :), b(:, :), f(:, :, :), t(:, :), kept(:, :), v(:), grown(:)
  real(8) :: c
  integer :: n, m, q, j
  n = 13 + command_argument_count()
  m = 17 + command_argument_count()
  allocate (a(n, m), b(0:n - 1, -2:m - 3), f(n, m, 3), t(n, m), kept(n, m), v(n), grown(3))
  call fill(a, n*m, 1)
  call fill(f, 3*n*m, 2)
  c = 2
! expect: parallel
  t = a*c
  c = 3
! expect: parallel
  kept = t + c
  do q = 1, 3
    c = w(q)*q
! expect: parallel
    t = kept*c - t
    if (q /= 2) then
      f(:, :, q) = f(:, :, q) + t
    else
      f(:, :, q) = t(n:1:-1, :)
    end if
  end do
! expect: parallel
  b = sum(f, 3) - t
  do q = 1, 3
! expect: parallel
    t = kept*w(q) + f(:, :, 4 - q)
    f(:, :, q) = t*t
  end do
  call show(f, 3*n*m)
  do q = 1, 3
    t = kept**q
    f(:, :, q) = t + f(:, :, q)
  end do
  call show(f, 3*n*m)
  print *, c, q
  call show(b, n*m)
  call show(kept, n*m)
  ! The second statement reads other columns of what the first stores.
! expect: parallel
  kept = a + 1
! expect: parallel
  b(:, -1:) = kept(:, :m - 1)
  ! And this one other rows.
! expect: parallel
  a(2:, 2:) = b(:n - 2, -1:)
  call show(a, n*m)
  ! The first sets only a part of what the second reads.
  call fill(t, n*m, 3)
  t(2:, :) = a(2:, :)
  a = t*2
  call show(a, n*m)
  ! A bound changes between two statements.
  j = 5
  a(:, :j) = 1
  j = 9
  a(:, :j) = a(:, :j) + 1
  call show(a, n*m)
  v = 0
! expect: serial
  do j = 1, m
! expect: parallel
    v = v + a(:, j)*b(0, j - 3)
  end do
  call show(v, n)
  ! The first assignment has to allocate anew, and the second has not.
  do q = 1, 2
    grown = v*q
    print *, lbound(grown), ubound(grown)
  end do
  call show(grown, n)
! expect: parallel
  if (n > m) v = -v
  if (n < m) v = v/v(2)
  call show(v, n)
  block
    real(8), allocatable :: made(:, :), copied(:, :)
! expect: parallel
    made = b*2
    kept = made + a
    print *, lbound(made), ubound(made)
    copied = b
    print *, lbound(copied), ubound(copied)
    call show(kept, n*m)
    deallocate (made, copied)
    ! The second takes its shape from an array that only the first allocates.
    copied = b
    made = copied + 1
    print *, lbound(made), ubound(made)
    call show(made, n*m)
  end block
  call aliased(a, a, n, m)
  call aliased(a, kept, n, m)
  call show(a, n*m)
end program

subroutine aliased(x, y, n, m)
  integer :: n, m
  real(8) :: x(n, m), y(n, m)
  x(:, 1:m/2) = y(:, 2:m/2 + 1) + 1
end subroutine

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
