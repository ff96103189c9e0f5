! Values that are read after their loop, in ways that are easy to miss.
! flags: -std=legacy

module links
  type view
    real, pointer :: p(:)
  end type
end module

program main
  use links
  real, target :: a(100)
  real b(100)
  real, volatile :: watched
  type(view) :: t
  common /bcs/ store(100)
  read *, a, b
  call seen_by_unknown(a)
  call in_caller(a, watched)
  print *, in_statement(a, x), x
  call by_pointer(a)
  call jump_past_setting(a)
  call unknown_in_run(a)
  t%p => a
  call through_component(a, t%p)
! serial: NLINK reads the store
  do i = 1, 100
    store(i) = nlink('DATA', i)
  end do
end program

subroutine seen_by_unknown(a)
  real a(100)
  common /seen/ t
! only with last-value: unknown code may read COMMON
  do i = 1, 100
    t = a(i)
    a(i) = t*t
  end do
  call unknown
  t = 0
end subroutine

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

subroutine by_pointer(a)
  real a(100)
  real, target :: t
  call remember(t)
! only with last-value: a pointer to it may have been kept
  do i = 1, 100
    t = a(i)
    a(i) = t*t
  end do
  call unknown
end subroutine

subroutine jump_past_setting(a)
  real a(100), w(100)
! serial: the jump passes by what sets W again
  do i = 1, 100
    do j = 1, int(a(i))
      w(j) = i
    end do
  end do
  if (a(1) > 0) goto 10
  w(:) = 0
10 print *, w
end subroutine

subroutine unknown_in_run(a)
  real a(100)
  common /work/ w(100)
! serial: unknown code reads W before it is set again
  do i = 1, 100
    do j = 1, int(a(i))
      w(j) = i
    end do
  end do
  do j = 1, 100
    call unknown
    w(j) = 0
    a(j) = w(j)
  end do
  w = 0
end subroutine

subroutine through_component(x, y)
  real x(100), y(100)
! only with overlap-test: Y comes from a pointer to X
  do i = 2, 100
    x(i) = y(i - 1)
  end do
end subroutine
