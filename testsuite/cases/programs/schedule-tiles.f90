! Sweeps cut into skewed tiles, and one whose dependences reach too far for that.
program main
  implicit none
  integer, parameter :: sizes(6) = [0, 1, 2, 9, 24, 43]
  integer :: which, n, seed = 1
  external jacobi
  external seidel
  external alignment
  external periodic
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  do which = 1, size(sizes)
    n = sizes(which)
    allocate (a(n, n), b(n, n), c(n, n))
    call try(jacobi)
    call try(seidel)
    call try(alignment)
    call try(periodic)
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

subroutine jacobi(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: time-tiles
  do it = 1, 19
    do j = 2, n - 1
      do i = 2, n - 1
        t = a(i - 1, j) + a(i + 1, j)
        b(i, j) = 0.25d0*(t + a(i, j - 1) + a(i, j + 1))
      end do
    end do
    do j = 2, n - 1
      do i = 2, n - 1
        a(i, j) = b(i, j) + it*c(i, j)
      end do
    end do
  end do
end subroutine

subroutine seidel(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: time-tiles, skewed-lanes
  do it = 1, 11
    do j = 2, n - 1
      do i = 2, n - 1
        a(i, j) = (a(i - 1, j) + a(i + 1, j - 1) + a(i + 1, j) + a(i - 1, j + 1))/4
      end do
    end do
  end do
end subroutine

subroutine alignment(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: time-tiles, skewed-lanes
  do j = 2, n
    do i = 2, n
      c(i, j) = min(c(i - 1, j) + 1, c(i, j - 1) + 1, c(i - 1, j - 1) + abs(a(i, 1) - b(j, 1)))
    end do
  end do
end subroutine

subroutine periodic(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: none
  do it = 1, 5
    do j = 2, n
      do i = 2, n
        b(i, j) = 0.5d0*(a(i - 1, j) + a(i, j - 1))
      end do
    end do
    do j = 1, n
      do i = 1, n
        a(i, j) = b(n + 1 - i, n + 1 - j)
      end do
    end do
  end do
end subroutine
