! Callees that touch more than their calls show.
! flags: -std=legacy -fcray-pointer

module kinds
  type counter
    real :: x = 0
  end type
  type noisy
    integer :: k
  contains
    final :: announce
  end type
contains
  subroutine announce(t)
    type(noisy) :: t
    print *, t%k
  end subroutine
  subroutine reset(t)
    type(counter), intent(out) :: t
  end subroutine
  subroutine bump(x)
    real, allocatable :: x(:)
    x(1) = x(1) + 1
  end subroutine
  subroutine finalized(x)
    type(noisy) :: t
    x = 1
  end subroutine
end module

subroutine by_address(a, n, address)
  real a(n)
  integer(8) address
! serial: the address may be that of an element
  do i = 1, n
    a(i) = fetch(%val(address))
  end do
end subroutine

function fetch(word)
  integer(8) word
  fetch = word
end function

subroutine scalar_as_vector(a, n)
  real a(n)
  common /pair/ s, t
! serial: the callee's second element is T
  do i = 1, n
    a(i) = t
    call set_second(s, a(i) + i)
  end do
end subroutine

subroutine set_second(x, y)
  real x(2)
  x(2) = y
end subroutine

subroutine wider_dummy(a, n)
  real a(n + 1)
! serial: a double covers two elements
  do i = 1, n
    call halve(a(i))
  end do
end subroutine

subroutine halve(x)
  real(8) x
  x = x/2
end subroutine

subroutine longer_string(s, n)
  character(2) s(n + 1)
! serial: four characters cover two elements
  do i = 1, n
    call blank(s(i))
  end do
end subroutine

subroutine blank(x)
  character(4) x
  x = ' '
end subroutine

subroutine packed_section(a, n)
  real a(n + 2)
! serial: all of the section is copied back
  do i = 1, n
    call set_first(a(i:i + 2:2))
  end do
end subroutine

subroutine set_first(x)
  real x(2)
  x(1) = 1
end subroutine

subroutine allocatable_dummy(a, n, w)
  use kinds
  real a(n)
  real, allocatable :: w(:)
! serial: W is updated
  do i = 1, n
    a(i) = 0
    call bump(w)
  end do
end subroutine

subroutine initialized_on_entry(a, n, t)
  use kinds
  real a(n)
  type(counter) :: t
! serial: INTENT(OUT) gives T its default value
  do i = 1, n
    a(i) = t%x
    call reset(t)
  end do
end subroutine

subroutine finalizer(a, n)
  use kinds
  real a(n)
! serial: the callee's local prints as it ends
  do i = 1, n
    call finalized(a(i))
  end do
end subroutine

subroutine summaries(a, n)
  real a(n + 1)
  common /row/ s, b(100)
! serial: the inner call runs on into the next element
  do i = 1, n
    call run_on(a(i), 1)
  end do
! serial: the inner call reads B through S
  do i = 2, 100
    b(i) = past_scalar(a, i, 1)
  end do
! serial: the inner call reaches unknown code
  do i = 1, n
    call to_unknown(a(i), 1)
  end do
! serial: the inner call prints
  do i = 1, n
    call to_print(a(i), 1)
  end do
! serial: the inner call updates COMMON
  do i = 1, n
    call to_common(a(i), 1)
  end do
end subroutine

recursive subroutine run_on(x, k)
  real x(2)
  if (k > 0) call run_on(x(1), k - 1)
  if (k == 0) x(2) = x(1)
end subroutine

recursive function past_scalar(x, i, k) result(y)
  real x(*)
  common /row/ s
  if (k > 0) y = beyond(s, i, k - 1)
  if (k == 0) y = x(i)
end function

recursive function beyond(x, i, k) result(y)
  real x(*)
  y = past_scalar(x, i, k)
end function

recursive subroutine to_unknown(x, k)
  if (k > 0) call to_unknown(x, k - 1)
  if (k == 0) call unknown(x)
end subroutine

recursive subroutine to_print(x, k)
  if (k > 0) call to_print(x, k - 1)
  if (k == 0) print *, x
  x = 0
end subroutine

recursive subroutine to_common(x, k)
  common /last/ y
  if (k > 0) call to_common(x, k - 1)
  if (k == 0) y = y/2 + x
  x = 0
end subroutine

subroutine foreign(a, n)
  real a(n)
! serial: nothing is known of the callee
  do i = 1, n
    a(i) = 0
    call unknown(a(i))
  end do
end subroutine

subroutine index_in_common(a, n)
  real a(n + 1)
  common /index/ i
! serial: the callee steps the DO variable
  do i = 1, n
    a(i) = 0
    call skip
  end do
end subroutine

subroutine skip
  common /index/ i
  i = i + 1
end subroutine

subroutine through_cray_pointer(a, n, address)
  real a(n)
  integer(8) address
! serial: the callee stores to any address
  do i = 1, n
    a(i) = 0
    call poke(address, i)
  end do
end subroutine

subroutine poke(address, i)
  integer(8) address
  pointer (p, k)
  p = address
  k = i
end subroutine

subroutine alternate_return(a, n)
  real a(n)
! serial: a kernel has no labels to return to
  do i = 1, n
    call choose(a(i), *10)
    a(i) = 0
10  continue
  end do
end subroutine

subroutine choose(x, *)
  if (x > 0) return 1
end subroutine
