! Products in registers, alone and within factorizations, and nests that only look like them.
program main
  implicit none
  integer, parameter :: sizes(6) = [0, 1, 2, 9, 24, 43]
  integer :: which, n, seed = 1
  external scaled
  external distances
  external solve_sparse
  external factor
  external in_place
  external carried_sum
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  do which = 1, size(sizes)
    n = sizes(which)
    allocate (a(n, n), b(n, n), c(n, n))
    call try(scaled)
    call try(distances)
    call try(solve_sparse)
    call try(factor)
    call try(in_place)
    call try(carried_sum)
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

subroutine scaled(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  scale = 1.5d0
! schedule: register-blocks
  do j = 1, n
    do i = 1, n - 1
      c(i, j) = 0.5d0*c(i, j)
    end do
    do k = 2, n
      t = scale*b(k, j)
      do i = 1, n - 1
        c(i, j) = c(i, j) + t*a(i, k)
      end do
    end do
  end do
end subroutine

subroutine distances(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: register-blocks
  do j = 1, n
    do i = 1, j
      s = 0
      do k = n, 1, -1
        d = a(k, i) - b(k, j)
        s = s + d*d
      end do
      c(i, j) = sqrt(s)
      c(j, i) = c(i, j)
    end do
  end do
end subroutine

subroutine solve_sparse(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  if (n > 3) b(1:3, n/2) = 0
! schedule: blocking, register-blocks
  do j = 1, n
    do k = n, 1, -1
      if (b(k, j) /= 0) then
        b(k, j) = b(k, j)/a(k, k)
        do i = 1, k - 1
          b(i, j) = b(i, j) - b(k, j)*a(i, k)
        end do
      end if
    end do
  end do
end subroutine

subroutine factor(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: blocking, register-blocks
  do k = 1, n
    do i = k + 1, n
      a(i, k) = a(i, k)/a(k, k)
    end do
    do j = k + 1, n
      do i = k + 1, n
        a(i, j) = a(i, j) - a(i, k)*a(k, j)
      end do
    end do
  end do
end subroutine

subroutine in_place(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
! schedule: none
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + 0.01d0*c(i, k)*c(k, j)
      end do
    end do
  end do
end subroutine

subroutine carried_sum(n, a, b, c)
  implicit real(8) (a-h, o-z)
  dimension a(n, n), b(n, n), c(n, n)
  s = 0
! schedule: none
  do j = 1, n
    do i = 1, n
      do k = 1, n
        s = s + a(i, k)*b(k, j)
      end do
      c(i, j) = s
    end do
  end do
end subroutine
