! What every generated program uses to fill, hide and hash its data.
module state
  implicit none
  integer(8) :: hash = 0
  logical :: finite = .true.
  real(8) :: total = 0, magnitude = 0  ! what is compared where sums may be regrouped
  integer :: weight = 0
contains
  subroutine mix(bits, x)
    integer(8), intent(in) :: bits
    real(8), intent(in) :: x
    weight = mod(weight + 37, 101)
    total = total + x * (1 + weight)
    magnitude = magnitude + (1 + abs(x)) * (1 + weight)
    hash = mod(hash * 48271 + modulo(bits, 1000000007_8), 2147483647_8)
  end subroutine

  ! The sign of a zero from MIN or MAX is the compiler's choice.
  subroutine mix_real(x)
    real(8), intent(in) :: x
    if (.not. abs(x) < 1d30) finite = .false.
    call mix(merge(0_8, transfer(x, 0_8), x == 0), x)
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
  if (finite) print '(2a, i0, 2(a, es25.17))', name, ' hash ', hash, ' sum ', total, ' size ', magnitude
  if (.not. finite) print '(a, 1x, a)', name, 'overflow'
  flush (6)
  hash = 0
  total = 0
  magnitude = 0
  weight = 0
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
    call mix_real(dble(x(i)))
  end do
end subroutine

subroutine hash_l(x, n)
  use state
  integer :: n, i
  logical :: x(n)
  do i = 1, n
    call mix_real(merge(1d0, 2d0, x(i)))
  end do
end subroutine

subroutine fill_l(x, n, start)
  use state
  integer :: n, start, i, seed
  logical :: x(n)
  seed = start
  do i = 1, n
    x(i) = next(seed) > 15000
  end do
end subroutine

subroutine fill_z(x, n, start)
  use state
  integer :: n, start, i, seed
  complex(8) :: x(n)
  seed = start
  do i = 1, n
    x(i) = (0.6d0, 0.8d0)**mod(next(seed), 50)
  end do
end subroutine

subroutine hash_z(x, n)
  use state
  integer :: n, i
  complex(8) :: x(n)
  do i = 1, n
    call mix_real(dble(x(i)) + 3 * aimag(x(i)))
  end do
end subroutine

subroutine fill_h(x, n, start)
  use state
  integer :: n, start, i, seed
  integer(2) :: x(n)
  seed = start
  do i = 1, n
    x(i) = int(mod(next(seed), 99) - 49, 2)
  end do
end subroutine

subroutine hash_h(x, n)
  use state
  integer :: n, i
  integer(2) :: x(n)
  do i = 1, n
    call mix_real(dble(x(i)))
  end do
end subroutine

subroutine fill_c(x, n, start)
  use state
  integer :: n, start, i, seed
  character(3) :: x(n)
  seed = start
  do i = 1, n
    x(i) = 'p' // achar(97 + mod(next(seed), 16)) // 'q'
  end do
end subroutine

subroutine hash_c(x, n)
  use state
  integer :: n, i
  character(3) :: x(n)
  do i = 1, n
    call mix_real(dble(ichar(x(i)(1:1)) + 9 * ichar(x(i)(2:2)) + ichar(x(i)(3:3))))
  end do
end subroutine
