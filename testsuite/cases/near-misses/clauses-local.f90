! More that OpenMP's clauses cannot express, in a whole program, where no two names overlap.
! flags: -std=legacy --annotate-only

program main
  real a(100, 100), w(100), own(100)
  integer p(100)
  logical flag
  common /seen/ u
  read *, a, p, n, m, flag
! serial: the flag is set both ways
  do i = 1, n
    if (a(1, i) > 0) flag = .true.
    if (a(2, i) > 0) flag = .false.
    a(3, i) = 0
  end do
! serial: the callee would see the original
  do i = 1, n
    u = a(1, i)
    call use_common(a(2, i))
  end do
! serial: no clause looks through an index array
  do i = 1, n
    own(p(i)) = i
  end do
  call token(a, w, n)
  print *, a, own, flag
end program

subroutine use_common(x)
  common /seen/ u
  x = u
end subroutine

subroutine token(a, w, n)
  real a(100, 100), w(1)
! serial: W is longer than it is declared
  do i = 1, n
    do j = 1, 100
      w(j) = a(j, i)
    end do
    do j = 1, 100
      a(j, i) = w(101 - j)
    end do
  end do
end subroutine
