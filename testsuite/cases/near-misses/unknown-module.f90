! Names that a module may supply, whose source is not known.

subroutine names(a, n)
  use absent
  real a(n)
  integer i, n
! serial: X may be a pointer to an element
! because: is not a variable that is known
  do i = 1, n
    a(i) = x
  end do
! serial: F may be a function with effects
! because: the source of
  do i = 1, n
    a(i) = f(i)
  end do
! serial: X is stored to
! because: is not a variable that is known
  do i = 1, n
    a(i) = 0
    x = i
  end do
end subroutine
