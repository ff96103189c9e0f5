! Values that unknown code may read after their loop.
! flags: -std=legacy

program main
  real a(100)
  read *, a
  call seen_by_unknown(a)
  call by_pointer(a)
  call unknown_in_run(a)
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
