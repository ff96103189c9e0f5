! Sums that no register block can hold, complex products, and scalars put in place.
program main
  implicit none
  integer, parameter :: sizes(6) = [0, 1, 2, 9, 24, 43]
  integer :: which, n, seed = 1
  external back_substitution
  external from_the_right
  external meets_its_sum
  external lanes_meet
  external complex_product
  external rounded_factor
  external nearest_column
  external by_columns
  external from_the_next
  external stencil_sums
  external reflections
  external reads_ahead
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  do which = 1, size(sizes)
    n = sizes(which)
    allocate (a(n, n), b(n, n), c(n, n))
    call try(back_substitution)
    call try(from_the_right)
    call try(meets_its_sum)
    call try(lanes_meet)
    call try(complex_product)
    call try(rounded_factor)
    call try(nearest_column)
    call try(by_columns)
    call try(from_the_next)
    call try(stencil_sums)
    call try(reflections)
    call try(reads_ahead)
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

subroutine back_substitution(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: panels
  do j = 1, n
    do i = n, 1, -1
      s = b(i, j)
      do k = i + 1, n
        s = s - a(k, i)*b(k, j)
      end do
      b(i, j) = s/a(i, i)
    end do
  end do
end subroutine

subroutine from_the_right(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  if (n == 24) a(7, 3) = 0
! schedule: panels
  do j = n, 1, -1
    do k = j + 1, n
      if (a(k, j) /= 0) then
        t = 0.5d0*a(k, j)
        do i = 1, n
          b(i, j) = b(i, j) - t*b(i, k)
        end do
      end if
    end do
  end do
end subroutine

subroutine meets_its_sum(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: panels
  do j = n, 1, -1
    do k = 1, n
      do i = 1, n
        b(i, j) = b(i, j) - 0.125d0*c(k, j)*b(i, k)
      end do
    end do
  end do
end subroutine

subroutine lanes_meet(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: none
  do j = 2, n
    do i = n, 1, -1
      s = b(n + 1 - i, j - 1)
      do k = i + 1, n
        s = s - c(k, i)*b(k, j)
      end do
      b(i, j) = s/a(i, i)
    end do
  end do
end subroutine

subroutine complex_product(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  complex(8) x(n, n), y(n, n), z(n, n), t
  x = cmplx(a, b, 8)
  y = cmplx(c, a, 8)
  z = x
! schedule: register-blocks
  do j = 1, n
    do k = 1, n
      t = (0.5d0, -1d0)*conjg(y(j, k))
      do i = j, n
        z(i, j) = z(i, j) + t*x(i, k) - c(i, k)*b(k, j)
      end do
    end do
  end do
  a = real(z)
  b = aimag(z)
end subroutine

subroutine rounded_factor(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  real(4) t
! schedule: register-blocks
  do j = 1, n
    do k = 1, n
      t = 3*b(k, j)
      do i = 1, n
        c(i, j) = c(i, j) + t*a(i, k)
      end do
    end do
  end do
end subroutine

subroutine nearest_column(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: register-blocks
  do i = 1, n
    best = huge(best)
    do j = 1, size(b, 2)
      s = 0
      do k = 1, n
        s = s + (a(k, i) - b(k, j))**2
      end do
      if (s < best) best = s
    end do
    c(i, 1) = best + size(a, 1)
  end do
end subroutine

subroutine by_columns(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: vector-lanes, blocking
  do j = 1, n
    s = 0
    do k = 1, j - 1
      t = a(k, j)
      do i = 1, k - 1
        t = t - a(i, k)*a(i, j)
      end do
      a(k, j) = t/a(k, k)
      s = s + a(k, j)**2
    end do
    a(j, j) = sqrt(a(j, j) - s)
  end do
end subroutine

subroutine from_the_next(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: none
  do j = 1, n
    s = 0
    do k = 1, j - 1
      t = a(k, j) + a(j - 1, j - 1)/n
      do i = 1, k - 1
        t = t - a(i, k)*a(i, j)
      end do
      a(k, j) = t/a(k, k)
      s = s + a(k, j)**2
    end do
    a(j, j) = sqrt(a(j, j) - s)
  end do
end subroutine

subroutine stencil_sums(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: interchange
  do j = 1, n
    do i = 1, n - 2
      do k = 2, n
        do l = 0, 2
          c(i, j) = 0.5d0*c(i, j) + b(l + 1, k)*a(i + l, k)
        end do
      end do
    end do
  end do
end subroutine

subroutine reflections(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: vector-lanes, blocking
  do k = 1, n - 1
    s = 0
    do i = k, n
      s = s + a(i, k)**2
    end do
    a(k, k) = a(k, k) + sqrt(s)
    do j = k + 1, n
      t = 0
      do i = k, n
        t = t + a(i, k)*a(i, j)
      end do
      do i = k, n
        a(i, j) = a(i, j) - t/s*a(i, k)
      end do
    end do
  end do
end subroutine

subroutine reads_ahead(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: none
  do k = 1, n - 1
    s = 0
    do i = k, n
      s = s + a(i, k)**2
    end do
    a(k, k) = a(k, k) + sqrt(s) + a(n, n)/n
    do j = k + 1, n
      t = 0
      do i = k, n
        t = t + a(i, k)*a(i, j)
      end do
      do i = k, n
        a(i, j) = a(i, j) - t/s*a(i, k)
      end do
    end do
  end do
end subroutine
