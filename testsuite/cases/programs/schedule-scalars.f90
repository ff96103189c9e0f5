! Nests with reductions, jumps, conditions on indices, and strings.
program main
  implicit none
  integer, parameter :: sizes(6) = [0, 1, 2, 9, 24, 43]
  integer :: which, n, seed = 1
  external residual
  external ordered_residual
  external place_of_largest
  external alignment
  external elimination
  external pairs
  external leaves_inner_loop
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  do which = 1, size(sizes)
    n = sizes(which)
    allocate (a(n, n), b(n, n), c(n, n))
    call try(residual)
    call try(ordered_residual)
    call try(place_of_largest)
    call try(alignment)
    call try(elimination)
    call try(pairs)
    call try(leaves_inner_loop)
    deallocate (a, b, c)
  end do
contains
  subroutine try(routine)
    external routine
    integer i
    call fill(a, n*n, seed)
    call fill(b, n*n, seed)
    call fill(c, n*n, seed)
    do i = 1, n
      a(i, i) = a(i, i) + n
    end do
    call routine(n, a, b, c)
    call show(a, n*n)
    call show(b, n*n)
    call show(c, n*n)
  end subroutine
end program

subroutine fill(x, count, seed)
  integer count, seed, i
  real(8) x(count)
  do i = 1, count
    seed = mod(seed*1103 + 4057, 65521)
    x(i) = (seed - 30000)/7.0d4
  end do
end subroutine

subroutine show(x, count)
  integer count, i
  real(8) x(count)
  integer(8) hash
  hash = 1
  do i = 1, count
    hash = ieor(ishftc(hash, 7), transfer(x(i), hash))
  end do
  print "(z16)", hash
end subroutine

subroutine residual(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  worst = 0
  many = 0
! schedule: time-tiles, skewed-lanes
  do j = 2, n - 1
    do i = 2, n - 1
      r = 0.25d0*(b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1)) - b(i, j)
      b(i, j) = b(i, j) + 1.5d0*r
      worst = max(worst, abs(r))
      if (r > 0) many = many + 1
    end do
  end do
  print *, worst, many
end subroutine

subroutine ordered_residual(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  total = 0
! schedule: none
  do j = 2, n - 1
    do i = 2, n - 1
      b(i, j) = 0.25d0*(b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1))
      total = total + b(i, j)
    end do
  end do
  print *, total
end subroutine

subroutine place_of_largest(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  worst = 0
  place = 0
! schedule: none
  do j = 2, n
    do i = 2, n
      b(i, j) = aint(4*c(i, j) + 0.25d0*(b(i - 1, j) + b(i, j - 1)))
      if (abs(b(i, j)) > worst) then
        worst = abs(b(i, j))
        place = i
      end if
    end do
  end do
  print *, worst, place
end subroutine

subroutine alignment(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  character(50) :: s = 'the quick brown fox jumps over the lazy dog'
  character :: t(50) = [(achar(97 + mod(i*i, 26)), i=1, 50)]
  integer h(0:n, 0:n)
  h = 0
  most = 0
! schedule: time-tiles
  do j = 1, n
    do i = 1, n
      h(i, j) = max(0, h(i - 1, j) - 1, h(i, j - 1) - 1, h(i - 1, j - 1) + merge(5, -1, s(i:i) == t(j)))
      if (h(i, j) > most) most = h(i, j)
    end do
  end do
  c = h(1:, 1:) + most
end subroutine

subroutine elimination(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  do k = 1, n
! schedule: interchange
    do 30 i = 1, n
      if (i == k) go to 30
      f = a(i, k)/a(k, k)
      do j = 1, n
        a(i, j) = a(i, j) - f*a(k, j)
      end do
30  continue
  end do
end subroutine

subroutine pairs(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: vector-lanes
  do i = 1, n
    s = 0
    do j = 1, n
      if (j == i) cycle
      d = b(j, 1) - b(i, 1)
      if (d > 0.5d0) then
        s = s*0.5d0
        cycle
      end if
      s = s + a(j, i)/(d*d + 1)
      if (j - 2 > i) s = s + 1
    end do
    c(i, 1) = s
  end do
end subroutine

subroutine leaves_inner_loop(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: none
  rows: do i = 1, n
    s = 0
    do j = 1, n
      if (b(j, i) > 0.45d0) cycle rows
      s = s + a(j, i)
    end do
    c(i, 1) = s
  end do rows
end subroutine
