! Two names that may stand for the same storage.

module shared
  real :: row(0:100)
  type view
    real, pointer :: p(:), q(:)
  end type
  type link
    real, pointer :: x
  end type
  type deep
    real, allocatable :: v(:)
  end type
end module

subroutine module_and_dummy(x)
  use shared
  real x(0:100)
! only with overlap-test: X may be ROW
  do i = 1, 100
    row(i) = x(i - 1)
  end do
end subroutine

subroutine host_and_dummy
  real a(0:100)
  read *, a
  call inner(a)
  print *, a
contains
  subroutine inner(x)
    real x(0:100)
! only with overlap-test: X is A
    do i = 1, 100
      a(i) = x(i - 1)
    end do
  end subroutine
end subroutine

subroutine associated_name
  real a(0:100)
  read *, a
  associate (x => a)
! only with overlap-test: X is A
    do i = 1, 100
      a(i) = x(i - 1)
    end do
  end associate
  print *, a
end subroutine

subroutine components(t, links, u, v, p, n)
  use shared
  type(view) :: t
  type(link) :: links(n)
  type(deep), target :: u(n), v(n)
  real, pointer :: p(:)
! only with overlap-test: both may point to one array
  do i = 2, n
    t%p(i) = t%q(i - 1)
  end do
! serial: all may point to one number
  do i = 1, n
    links(i)%x = links(i)%x/2 + i
  end do
! serial: P may point into what an assignment frees
  do i = 1, n
    if (p(1) > 0) u(i) = v(i)
  end do
end subroutine

subroutine deep_copy(u, a, n)
  use shared
  type(deep) :: u(n), t
  real a(n)
! serial: a copy of T would share its component
  do i = 1, n
    t = u(i)
    a(i) = t%v(1)
  end do
end subroutine
