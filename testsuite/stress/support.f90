! What every generated program uses to fill, hide and hash its data.
module state
  implicit none
  integer(8) :: hash = 0
  logical :: finite = .true.
contains
  subroutine mix(bits)
    integer(8), intent(in) :: bits
    hash = mod(hash * 48271 + modulo(bits, 1000000007_8), 2147483647_8)
  end subroutine

  ! The sign of a zero from MIN or MAX is the compiler's choice.
  subroutine mix_real(x)
    real(8), intent(in) :: x
    if (.not. abs(x) < 1d30) finite = .false.
    call mix(merge(0_8, transfer(x, 0_8), x == 0))
  end subroutine

  integer function next(seed)
    integer, intent(inout) :: seed
    seed = mod(seed * 171 + 11, 30269)
    next = seed
  end function
end module

subroutine report(name)
  use state
  character(*) :: name
  if (finite) print '(a, 1x, i0)', name, hash
  if (.not. finite) print '(a, 1x, a)', name, 'overflow'
  flush (6)
  hash = 0
  finite = .true.
end subroutine

! Its argument, which no analysis can know.
integer function opaque(value)
  integer :: value
  opaque = value + command_argument_count()
end function

! Values from 1 to n. Kinds: 0 the identity, 1 a permutation, 2 one with a single repeat,
! 3 never falling, 4 anything.
subroutine fill_table(table, n, kind)
  use state
  integer :: n, table(n), kind, i, seed
  seed = n
  do i = 1, n
    if (kind == 0) table(i) = i
    if (kind == 1 .or. kind == 2) table(i) = 1 + mod(5 * i, n)
    if (kind == 3) table(i) = min(n, 1 + i / 3 * 3)
    if (kind == 4) table(i) = 1 + mod(next(seed), n)
  end do
  if (kind == 2) table(n) = table(1)
end subroutine

subroutine fill_d(x, n, start)
  use state
  integer :: n, start, i, seed
  real(8) :: x(n)
  seed = start
  do i = 1, n
    x(i) = next(seed) / 15135d0 - 1
  end do
end subroutine

subroutine hash_d(x, n)
  use state
  integer :: n, i
  real(8) :: x(n)
  do i = 1, n
    call mix_real(x(i))
  end do
end subroutine

subroutine fill_s(x, n, start)
  use state
  integer :: n, start, i, seed
  real :: x(n)
  seed = start
  do i = 1, n
    x(i) = next(seed) / 15135.0 - 1
  end do
end subroutine

subroutine hash_s(x, n)
  use state
  integer :: n, i
  real :: x(n)
  do i = 1, n
    call mix_real(dble(x(i)))
  end do
end subroutine

subroutine fill_i(x, n, start)
  use state
  integer :: n, start, i, seed
  integer :: x(n)
  seed = start
  do i = 1, n
    x(i) = mod(next(seed), 99) - 49
  end do
end subroutine

subroutine hash_i(x, n)
  use state
  integer :: n, i
  integer :: x(n)
  do i = 1, n
    call mix(int(x(i), 8))
  end do
end subroutine

subroutine hash_l(x, n)
  use state
  integer :: n, i
  logical :: x(n)
  do i = 1, n
    call mix(merge(1_8, 2_8, x(i)))
  end do
end subroutine
