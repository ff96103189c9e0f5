! Neighbouring nests that take one pass over their arrays, and some that cannot.
program main
  implicit none
  integer, parameter :: sizes(6) = [0, 1, 2, 9, 24, 43]
  integer :: which, n, seed = 1
  external chain
  external overwrites
  external transposes
  external needs_the_maximum
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  do which = 1, size(sizes)
    n = sizes(which)
    allocate (a(n, n), b(n, n), c(n, n))
    call try(chain)
    call try(overwrites)
    call try(transposes)
    call try(needs_the_maximum)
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

subroutine chain(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: fusion
  do j = 1, n
    do i = 1, n
      b(i, j) = 0.5d0*a(i, j)
    end do
  end do
  do j = 2, n - 2
    do i = 2, n
      c(i, j) = b(i, j - 1) - b(i - 1, j + 2)
    end do
  end do
  do j = 2, n - 1
    do i = 1, n
      a(i, j) = a(i, j) + c(i, j - 1)*c(i, j + 1)
    end do
  end do
end subroutine

subroutine overwrites(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  change = 0
! schedule: fusion
  do j = 2, n - 1
    do i = 1, n
      b(i, j) = a(i, j - 1) + a(i, j + 1)
    end do
  end do
  do k = 2, n - 1
    do i = 1, n
      change = max(change, abs(a(i, k) - b(i, k)))
      a(i, k) = b(i, k)
    end do
  end do
  print *, change
end subroutine

subroutine transposes(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: none
  do j = 1, n
    do i = 1, n
      b(i, j) = 0.5d0*a(i, j)
    end do
  end do
  do j = 1, n
    do i = 1, n
      c(i, j) = b(i, n + 1 - j)
    end do
  end do
end subroutine

subroutine needs_the_maximum(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  top = 1
! schedule: none
  do j = 1, n
    do i = 1, n
      b(i, j) = 5*a(i, j)
      top = max(top, abs(b(i, j)))
    end do
  end do
  do j = 1, n
    do i = 1, n
      b(i, j) = b(i, j)/top
    end do
  end do
end subroutine
