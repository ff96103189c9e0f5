! Callees that touch more than their calls show.
! flags: -std=legacy -fcray-pointer -fdec-structure

module kinds
  type counter
    real :: x = 0
  end type
  type noisy
    integer :: k
  contains
    final :: announce
  end type
  type, extends(counter) :: longer
    real :: y
  end type
  real, pointer :: first
  real, allocatable :: pool(:)
contains
  subroutine regrow(w, x)
    real, allocatable :: w(:)
    if (x > 0) goto 10
    do j = 1, 2
      x = 0
10    x = w(1)
    end do
  end subroutine
  function lead()
    real, pointer :: lead
    lead => first
  end function
  subroutine optionally(x, y)
    real, optional :: y
    if (x > 0) x = y
  end subroutine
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
! because: a scalar is passed to a dummy that is larger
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
! because: a dummy is a pointer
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
! because: a scalar is passed to a dummy that is larger
  do i = 2, 100
    b(i) = past_scalar(a, i, 1)
  end do
! serial: the inner call may reallocate
! because: a dummy is a pointer
  do i = 1, n
    call to_allocatable(a(i), 1)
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

subroutine to_allocatable(x, k)
  use kinds
  call regrow(pool, x)
end subroutine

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
  external unknown
! serial: a procedure is handed on
! because: a procedure is passed as an argument
  do i = 1, n
    call hand_on(unknown, a(i))
  end do
! serial: nothing is known of the callee
! because: the source of
  do i = 1, n
    a(i) = 0
    call unknown(a(i))
  end do
end subroutine

subroutine hand_on(routine, x)
  external routine
  call routine(x)
end subroutine

subroutine pointer_result(a, n)
  use kinds
  real, target :: a(n)
! serial: the result may be any element
! because: a function returns a pointer
  do i = 1, n
    a(i) = lead()
  end do
end subroutine

subroutine local_pointer(a, n)
  real a(n)
! serial: the callee's pointer may lead anywhere
  do i = 1, n
    call by_local_pointer(a(i))
  end do
end subroutine

subroutine by_local_pointer(x)
  real, pointer :: p
  if (x > 0) x = p
end subroutine

subroutine absent(a, n)
  use kinds
  real a(n)
! serial: the callee may use what it was not given
! because: an argument that is absent may be used
  do i = 1, n
    call optionally(a(i))
  end do
end subroutine

subroutine structures(n, u)
  use kinds
  type(longer) :: u(n)
  structure /words/
    union
      map
        real x
      end map
      map
        integer k
      end map
    end union
  end structure
  record /words/ t(n)
! serial: X and K are one word
! because: a structure with a UNION
  do i = 2, n
    t(i)%x = t(i - 1)%k
  end do
! serial: the parent part holds the other component
! because: the parent part of a structure is used
  do i = 2, n
    u(i)%counter = counter(u(i - 1)%x)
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
