! Parallel loops moved inside sums, recurrences and strides, and some that must not be.
program main
  implicit none
  integer, parameter :: sizes(6) = [0, 1, 2, 9, 24, 43]
  integer :: which, n, seed = 1
  external dots
  external rows
  external filter
  external both_ways
  external lines
  external paths
  external last_sum_read
  external library
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  do which = 1, size(sizes)
    n = sizes(which)
    allocate (a(n, n), b(n, n), c(n, n))
    call try(dots)
    call try(rows)
    call try(filter)
    call try(both_ways)
    call try(lines)
    call try(paths)
    call try(last_sum_read)
    call try(library)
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

subroutine dots(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: vector-lanes
  do j = 1, n
    s = 0
    do i = j, n
      s = s + a(i, j)*b(i, 1)
    end do
    c(j, 1) = s + j
  end do
end subroutine

subroutine rows(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: interchange
  do i = 1, n
    do j = 2, n
      c(i, j) = c(i, j - 1)*a(i, j) + b(i, j)
    end do
  end do
end subroutine

subroutine filter(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  m = n/3
! schedule: interchange
  do j = 1, n
    do i = 1, n - m
      s = 0
      do k = 1, m
        s = s + b(k, 1)*a(i + k, j)
      end do
      c(i, j) = s
    end do
  end do
end subroutine

subroutine both_ways(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: distribution
  do j = 1, n
    do i = 1, n
      b(i, 1) = b(i, 1) + a(i, j)*j
      c(j, 1) = c(j, 1) + a(i, j)*i
    end do
  end do
end subroutine

subroutine lines(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  dimension rhs(50), x(50)
! schedule: vector-lanes
  do j = 1, n
    do i = 1, n
      rhs(i) = a(i, j) + b(i, j)
    end do
    call smooth(n, 0.25d0, b(1, j), rhs, x)
    do i = 2, n
      c(i, j) = x(i)
    end do
  end do
end subroutine

subroutine paths(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  a = abs(a)
  if (n > 1) a(2, 2) = -0.01d0
  do k = 1, n
! schedule: index-split
    do j = 1, n
      do i = 1, n
        if (a(i, k) + a(k, j) < a(i, j)) a(i, j) = a(i, k) + a(k, j)
      end do
    end do
  end do
end subroutine

subroutine last_sum_read(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  s = 0
! schedule: none
  do j = 1, n
    s = 0
    do i = 1, n
      s = s + a(i, j)
    end do
    c(j, 1) = s
  end do
  if (n > 0) b(1, 1) = s
end subroutine

subroutine library(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: none
  do i = 1, n
    do j = 2, n
      c(i, j) = c(i, j - 1)*cos(a(i, j))
    end do
  end do
end subroutine

subroutine smooth(n, weight, first, rhs, x)
  implicit real(8) (a-h, o-z)
  dimension rhs(n), x(n)
  x(1) = first
  do i = 2, n
    scaled = weight*x(i - 1)
    x(i) = (rhs(i) - scaled)/(2 + rhs(i))
  end do
end subroutine
