! Parallel loops that OpenMP's clauses cannot express.
! flags: -std=legacy --annotate-only

subroutine variables(a, p, n, flag, t, k, w, x, y)
  real a(n, n), w(1), big(100000), own(10)
  integer p(n)
  logical flag
  real, pointer :: x(:), y(:)
  common /seen/ u
! serial: the flag is set both ways
  do i = 1, n
    if (a(1, i) > 0) flag = .true.
    if (a(2, i) > 0) flag = .false.
  end do
! serial: a copy would overflow a thread's stack
  do i = 1, n
    big = a(1, i)
    a(2, i) = big(p(i))
  end do
! serial: W is longer than it is declared
  do i = 1, n
    do j = 1, n
      w(j) = a(j, i)
    end do
    do j = 1, n
      a(j, i) = w(n + 1 - j)
    end do
  end do
! serial: the callee would see the original
  do i = 1, n
    u = a(1, i)
    call use_common(a(2, i))
  end do
! serial: T may be an element of A
  do i = 1, n
    t = a(1, i)
    a(2, i) = t
  end do
! serial: pointers cannot be compared in a clause
  do i = 1, n
    x(i) = y(i)
  end do
! serial: no clause looks through an index array
  do i = 1, n
    own(p(i)) = i
  end do
  print *, own
end subroutine

subroutine use_common(x)
  common /seen/ u
  x = u
end subroutine

subroutine classes(n)
  real a(100, 100), w(100)
  integer p(100)
  read *, a, m, k, t
! serial: no clause steps a counter
  do i = 1, n
    k = k + 1
    a(k, 1) = i
  end do
! serial: LASTPRIVATE would take the last iteration's copy
  do i = 1, n
    if (a(1, i) > 0) t = a(2, i)
  end do
! serial: terms cannot be logged
  do i = 1, n
    s = s + exp(sin(a(1, i)) + cos(a(2, i)))
  end do
! serial: the last value is right only under a test
  do i = 1, n
    do j = 1, m
      w(j) = a(j, i)
    end do
    do j = 1, i
      w(j) = 0
    end do
  end do
  print *, a, t, s, w
end subroutine

subroutine hidden_intrinsic(n, k)
  integer p(100), max(2)
  read *, p, m
! serial: REDUCTION(MAX) would name the array
  do i = 1, n
    if (p(i) > m) m = p(i)
  end do
  k = m
end subroutine

subroutine forms(n, m)
  real a(100, 100)
  integer p(100)
  logical, parameter :: never = .false.
  read *, a, p
  do 10 j = 2, n
! serial: the loops share their end
    do 10 i = 1, n
10    a(i, j) = a(i, j - 1)
! serial: a jump to the label would enter the region
20 do i = 1, n
    a(i, 1) = 0
  end do
! serial: OpenMP forbids the jump, taken or not
  do i = 1, n
    if (never) goto 20
    a(i, 1) = 0
  end do
! serial: threads would read the bound while it changes
  do i = 1, p(1)
    p(i) = 0
  end do
! serial: the count may overflow
  do i = m, n, 2
    a(i, 1) = 0
  end do
! serial: the callee's array is static
  do i = 1, n
    call with_static(a(i, 1))
  end do
! serial: the first negative element decides the code
  do i = 1, n
    if (a(i, 1) < 0) stop i
    a(i, 1) = 0
  end do
  print *, a, p
end subroutine

subroutine with_static(x)
  real, save :: t
  t = x
  x = t*t
end subroutine

subroutine last_value_in_equivalence(a, n)
  integer :: n, i
  real :: a(n), work(70), t
  equivalence (t, work(70))
  work = 0
! serial: gfortran's LASTPRIVATE can leave WORK as it was
  do i = 1, n
    t = 2*a(i)
    a(i) = t*t
  end do
  print *, work
end subroutine
