! Directives that do not say enough, or that are false.

subroutine false_claims(a, n, m)
  real a(0:n)
! serial: the recurrence is plain
!CSRD$PARALLEL
  do i = 1, n
    a(i) = a(i - 1)
  end do
  m = 1
! serial: the assertion cannot hold
  do i = 1, n - 1
!CSRD$ASSERT m .GE. 2
    a(i) = m
  end do
end subroutine

subroutine partial_claims(a, p, q, n, w)
  real a(n), w(n)
  integer p(n), q(n)
! serial: only one element is private
  do i = 1, n
!CSRD$PRIVATE w(1)
    w(1) = 0
    w(p(i)) = i
    a(i) = w(q(i))
  end do
! serial: this is no reduction
  do i = 1, n
!CSRD$REDUCTION w
    w(1) = 0
    w(p(i)) = 2*w(q(i))
  end do
! only with array-reduction: a histogram's bins repeat
  do i = 1, n
!CSRD$REDUCTION w
    w(p(i)) = w(p(i)) + a(i)
  end do
! serial: a last value does not make iterations independent
  do i = 1, n
!CSRD$LASTVALUE w
    w(p(i)) = a(i)
  end do
! only with private-array: iterations meet in what is private
  do i = 1, n
!CSRD$PRIVATE w
    w(p(i)) = a(i)
    a(i) = w(p(i))**2
  end do
end subroutine

subroutine older_dialect(a, p, q, n)
  real a(n, n), w(n)
  integer p(n), q(n, n)
! serial: W may have been private by a rule that the source does not show
!$DOACROSS
  do i = 1, n
    w(1) = 0
    w(p(i)) = i
    a(1, i) = w(q(1, i))
  end do
end subroutine

subroutine deep_private(a, n)
  type deep
    real, allocatable :: v(:)
  end type
  type(deep) :: t
  real a(n)
  integer p(n)
  read *, p
  allocate (t%v(n))
! serial: a copy of T would share its component
  do i = 1, n
!CSRD$PRIVATE t
    t = deep([a(i)])
    a(i) = t%v(p(i))
  end do
end subroutine
