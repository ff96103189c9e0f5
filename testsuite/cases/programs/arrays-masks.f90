! WHERE, FORALL, DO CONCURRENT and elemental procedures.
module pieces
  implicit none
  real(8) :: table(40)
  type cell
    real(8) :: mass, speed(2)
  end type
  type grid
    real(8), allocatable :: u(:, :), v(:, :)
  end type
contains
  elemental real(8) function blend(x, y)
    real(8), intent(in) :: x, y
    blend = x*0.75d0 + y
  end function
  elemental real(8) function peek(i)
    integer, intent(in) :: i
    peek = table(41 - i)
  end function
  elemental subroutine swap(x, y)
    real(8), intent(inout) :: x, y
    real(8) :: t
    t = x
    x = y
    y = t
  end subroutine
  impure elemental real(8) function counted(x)
    real(8), intent(in) :: x
    integer, save :: calls = 0
    calls = calls + 1
    counted = x + calls
  end function
end module

program masks
  use pieces
  implicit none
  real(8) :: a(14, 15), b(14, 15), t
  integer :: i, j, n, order(40)
  integer, parameter :: squares(14, 15) = reshape([(i*i, i=1, size(squares))], shape(squares))
  type(cell) :: cells(40)
  type(grid) :: g
  n = 14 + command_argument_count()
  call fill(a, 210, 1)
  call fill(b, 210, 2)
  call fill(table, 40, 3)
! expect: parallel
  where (a > 0)
    a = -a
    where (b > 0.2d0) b = a/b
  elsewhere (b + a > 0)
    b = cshift(b, 1, 2)
  elsewhere
    a = eoshift(b, 1) + cshift(a, -1, 2)
  end where
  call show(a, 210)
  call show(b, 210)
! expect: parallel
  forall (j=1:n, i=n:1:-1, a(i, j) < b(j, i))
    a(i, j) = a(j, i) + i
    b(i, j + 1) = a(i, j) - b(i, j)*j
  end forall
  call show(b, 210)
! expect: parallel
  forall (j=1:15:2) a(:, j) = b(:, j)*sum(a(:, 16 - j))
  call show(a, 210)
! expect: parallel
  a = a + squares
  i = -1
! expect: parallel
  rows: do concurrent(j=1:15, i=1:n, i /= j)
    t = a(i, j)*2
    if (t > 1) cycle rows
    b(i, j) = t + j
  end do rows
  print *, i
  call show(b, 210)
! expect: serial
  do concurrent(j=2:15)
    a(1, j) = a(1, j - 1) + 1
  end do
! expect: parallel
  a = blend(a, b(1, 1))
! expect: parallel
  call swap(a(:, 2:), b(:, :14))
! expect: serial
  b = counted(a)
  call show(b, 210)
  order = [(41 - i, i=1, 40)]
! expect: parallel
  cells%mass = table(order)
! expect: parallel
  cells(:)%speed(2) = cells(40:1:-1)%mass
! expect: serial
  table(order) = cells%speed(2) + 1
  call show(table, 40)
  allocate (g%u(n, 15), g%v(n, 15))
! expect: parallel
  g%u = a
! expect: parallel
  g%v = cshift(g%u, 1) - g%u
  call show(g%v, 210)
  ! The function reads the array that is being stored to.
! expect: serial
  b(1, :) = counted(b(2, :))
  forall (i=1:40) order(i) = mod(7*i, 40) + 1
  cells%mass = peek(order)
  table = cells%mass*2
  call show(table, 40)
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
