! Values that are read after their loop, in ways that are easy to miss.

program main
  type view
    real, pointer :: p(:)
  end type
  real, target :: a(100)
  real b(100)
  real, volatile :: watched
  type(view) :: t
  read *, a, b
  call in_caller(b, watched)
  print *, in_statement(b, x), x
  call jump_past_setting(b)
  t%p => a
  call through_component(a, t%p)
end program

subroutine in_caller(a, t)
  real a(100)
! only with last-value: the argument is VOLATILE
  do i = 1, 100
    t = a(i)
    a(i) = t*t
  end do
end subroutine

function in_statement(a, t)
  real a(100)
! only with last-value: the calling statement reads it next
  do i = 1, 100
    t = a(i)
    a(i) = t*t
  end do
  in_statement = 0
end function

subroutine jump_past_setting(a)
  real a(100), w(100)
! serial: the jump passes by what sets W again
  do i = 1, 100
    do j = 1, int(a(i))
      w(j) = i
    end do
  end do
  if (a(1) > 0) goto 10
  do j = 1, 100
    w(j) = 0
  end do
10 a(1) = w(1)
end subroutine

subroutine through_component(x, y)
  real x(100), y(100)
! only with overlap-test: Y comes from a pointer to X
  do i = 2, 100
    x(i) = y(i - 1)
  end do
end subroutine
