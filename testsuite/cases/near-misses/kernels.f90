! Parallel loops for which no right kernel can be written.
! flags: -std=legacy -fcheck=bounds

module tally
  integer :: bins(10)
  real, private :: hidden(100)
  real, private, target :: exposed(100)
contains
  subroutine count_in(k)
    bins(k) = bins(k) + 1
    bins(1) = bins(1) + 1
  end subroutine
  subroutine hide(i)
    hidden(i) = i
  end subroutine
  function peek(i)
    peek = exposed(i)
  end function
end module

subroutine tally_through(k)
  use tally
  call count_in(k)
end subroutine

function peek_through(i)
  use tally
  peek_through = peek(i)
end function

module before
  use tally
end module

subroutine out_of_reach(p, x, n)
  integer p(n)
  real, pointer :: x(:)
! serial: the sum lies in a module that this routine does not use
  do i = 1, n
    call tally_through(p(i))
  end do
! serial: X may point to what the callee reads, and no test can name that
  do i = 2, n
    x(i) = peek_through(i - 1)
  end do
end subroutine

subroutine private_name
  use tally
! serial: a kernel cannot name a private variable
  do i = 1, 100
    call hide(i)
  end do
end subroutine

subroutine strings(s, n)
  character(4) s(n)
! serial: the checks would ask for a length that the runtime does not pass
  do i = 1, n
    s(i) = 'none'
  end do
end subroutine

subroutine gaps(a, n)
  real a(n, n)
  associate (row => a(1, :))
! serial: the compiler cannot be asked whether ROW has gaps
    do i = 1, n
      row(i) = 0
    end do
  end associate
end subroutine

subroutine name_taken(a, n)
  real a(:)
  integer is_contiguous
  is_contiguous = 0
! serial: the guard needs the intrinsic
  do i = 1, n
    a(i) = 0
  end do
end subroutine

subroutine copies(a, n)
  real a(n)
! serial: a copy would not keep the mismatch
  do i = 1, n
    call mismatched(a(i), 1.0)
  end do
! serial: a copy would lose the EQUIVALENCE
  do i = 1, n
    call equivalenced(a(i))
  end do
! serial: a copy would have two ways in
  do i = 1, n
    call entered(a(i))
  end do
! serial: a callee that is not followed cannot be copied
  do i = 1, n
    call irregular(a(i), i)
  end do
end subroutine

subroutine mismatched(x, k)
  common /scratch/ t
  t = x
  x = t*k
end subroutine

subroutine equivalenced(x)
  real u(2), v(2)
  equivalence (u(2), v(1))
  common /scratch/ t
  t = x
  u(2) = t
  x = v(1)
end subroutine

subroutine entered(x)
  common /scratch/ t
  t = x
  x = t*t
  return
  entry other(x)
  x = 0
end subroutine

subroutine irregular(x, k)
  common /scratch/ t(100)
  if (x > 0) goto 10
  do j = 1, 2
    x = x + 1
10  x = x + 1
  end do
  t(k) = x
end subroutine

subroutine in_concurrent(a, n)
  real a(n, n)
  do concurrent (j = 2:n)
! without private: DO CONCURRENT can hold no impure call
    do i = 1, n
      t = a(i, j - 1)
      a(i, j) = t*t
    end do
  end do
end subroutine

pure subroutine in_pure(a, n)
  integer, intent(in) :: n
  real, intent(out) :: a(n)
! serial: PURE code can start no threads
  do i = 1, n
    a(i) = i
  end do
end subroutine

subroutine last_statement(a, n)
  real a(n, n)
  do 10 j = 1, n
    print *, j
! serial: a guard would end up outside the loop
10  a(:, j) = 0
end subroutine
subroutine checked(a, b, c, n)
  real a(n, n), b(n, n), c(n, n)
! in order: the checks must fail where the user's loops would
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
      end do
    end do
  end do
end subroutine
