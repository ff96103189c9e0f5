! Statements whose effects the trace does not follow.
! flags: -std=legacy -fopenmp -fcoarray=single

subroutine effects(a, k, n, t, flag)
  real a(n)
  integer(8) k(n)
  logical, volatile :: flag
  real, allocatable :: w(:)
! serial: a private copy has another address
  do i = 1, n
    t = i
    k(i) = loc(t)
  end do
! serial: a private copy is always there
! because: the status or address of a variable is asked for
  do i = 1, n
    if (allocated(w)) k(i) = 0
  end do
! serial: the generator has a state
  do i = 1, n
    call random_number(a(i))
  end do
! serial: FLAG may change at any time
  do i = 1, n
    if (flag) a(i) = 0
  end do
! serial: the bound must be evaluated once
  do i = 1, next()
    a(i) = 0
  end do
! serial: images must meet in order
  do i = 1, n
    critical
      a(i) = 0
    end critical
  end do
! serial: the barrier belongs to the caller's team
  do i = 1, n
    a(i) = 0
!$omp barrier
  end do
end subroutine

function next()
  integer, save :: count = 0
  count = count + 1
  next = count
end function

subroutine stops(a, n)
  real a(n)
! serial: a branch that may go on must not print
! because: I/O must keep its order
  do i = 1, n
    if (a(i) < 0) then
      print *, i
      if (a(i) > -1) cycle
      stop 1
    end if
    a(i) = 0
  end do
! serial: the first negative element decides the code
  do i = 1, n
    if (a(i) >= 0) goto 10
    stop i
10  a(i) = 0
  end do
! serial: only plain messages may wait for their turn
! because: I/O must keep its order
  do i = 1, n
    if (a(i) < 0) then
      read *, a(n)
      stop
    end if
    a(i) = 0
  end do
end subroutine

subroutine jump_into_loop(a, n)
  real a(n, n)
! serial: the inner loop is entered in its middle
! because: a jump leads into the middle of a loop
  do i = 1, n
    if (a(1, i) > 0) goto 10
    do j = 1, n
      a(j, i) = 0
10    a(j, i) = a(j, i) + 1
    end do
  end do
end subroutine

subroutine default_first(a, k, n)
  real a(0:n)
  integer k(n)
! serial: the case after DEFAULT is a recurrence
  do i = 1, n
    select case (k(i))
    case default
      a(i) = 0
    case (1)
      a(i) = a(i - 1)
    end select
  end do
end subroutine

subroutine storage(a, k, n, w, p)
  real, target :: a(n)
  integer k(n)
  real, allocatable :: w(:)
  real, pointer :: p
! serial: W takes another size
  do i = 1, n
    w = a(1:k(i))
    k(i) = int(w(1))
  end do
! serial: W is allocated anew
! because: storage that outlasts an iteration is allocated or freed
  do i = 1, n
    deallocate (w)
    allocate (w(i))
    k(i) = 0
  end do
! serial: P is moved
! because: a pointer is moved
  do i = 1, n
    p => a(i)
    k(i) = 0
  end do
end subroutine
