! Array statements inside loops: for the scheduler, and in parallel loops without their temporaries.
module nests
  implicit none
contains
  subroutine columns(c, a, b)
    real(8) :: c(:, :), a(0:, :), b(:, -2:)
    integer :: j, k
! schedule: register-blocks
    do j = 1, size(c, 2)
      c(:, j) = 0
      do k = 1, size(a, 2)
        c(:, j) = c(:, j) + a(:, k)*b(k, j - 3)
      end do
    end do
  end subroutine

  subroutine products(c, a, b, n)
    integer :: n, i, j, k
    real(8) :: c(n, n), a(n, n), b(n, n)
! schedule: register-blocks
    forall (i=1:n, j=1:n) c(i, j) = sum(a(i, :)*b(:, j))
! schedule: none
    forall (i=1:n, j=1:n) c(i, j) = dot_product(c(i, :), b(:, j))/n
! schedule: register-blocks
    do concurrent (i=1:n, j=1:n)
      do k = 1, n
        b(i, j) = b(i, j) + a(i, k)*c(k, j)
      end do
    end do
! schedule: register-blocks
    do k = 1, n
      c = c + spread(a(:, k), 2, n)*spread(b(k, :), 1, n)
    end do
  end subroutine

  subroutine factor(a, n)
    integer :: n, j, k
    real(8) :: a(n, n)
! schedule: blocking
    do k = 1, n
      a(k + 1:n, k) = a(k + 1:n, k)/(abs(a(k, k)) + 9)
      do j = k + 1, n
        a(k:n, j) = a(k:n, j) - a(k:n, k)*a(k, j)/99
      end do
    end do
  end subroutine

  subroutine relax(a, b, n)
    integer :: n, t
    real(8), target :: a(:, :), b(:, :)
! schedule: time-tiles
    do t = 1, 5
      b(2:n - 1, 2:n - 1) = (a(:n - 2, 2:n - 1) + a(3:n, 2:n - 1) + a(2:n - 1, :n - 2) + a(2:n - 1, 3:n))/4
      a(2:n - 1, 2:n - 1) = b(2:n - 1, 2:n - 1)
    end do
  end subroutine

  subroutine onto_itself(a, n)
    integer :: n, t
    real(8) :: a(n, n)
    real(8), allocatable :: w(:, :)
! schedule: none
    do t = 1, 40
      a(2:, :) = (a(2:, :) + a(:n - 1, :))/2
    end do
    do t = 1, 40
      w = a/2
      a(2:, :) = a(2:, :)/2 + w(:n - 1, :)
    end do
  end subroutine

  subroutine planes(u, v, ends, m)
    real(8) :: u(:, :, :), v(:, :, :)
    integer :: ends(:, :, :), m, k, i
! expect: parallel
    do k = 1, size(u, 3)
      v(:, :, k) = cshift(u(:, :, k), 2, 1) + cshift(u(:, :, k), k, 2) + eoshift(u(:, :, k), m, 1d0, 2)
      where (v(:, :, k) > 1)
        u(:, :, k) = v(:, :, k)/3
      elsewhere
        u(:, :, k) = v(:, :, k)/2
        v(:, :, k) = 0
      end where
      u(:, :, k) = cshift(u(:, :, k), 1)
      ends(:ends(1, 1, k), :, k) = spread([(i, i=1, size(ends, 2))], 1, ends(1, 1, k))
    end do
! expect: parallel
    do concurrent (k=1:size(u, 3))
      v(:, :, k) = v(:, :, k) + cshift(u(:, :, k), -1)
    end do
    do k = 1, size(u, 3)
      associate (p => u(:, :, k), q => u(:, :, k))
        p = cshift(q, -1)
      end associate
    end do
    do concurrent (k=1:size(u, 3))
      associate (p => v(:, :, k))
        p = p + k
      end associate
    end do
    do concurrent (k=1:size(u, 3))
      block
        real(8) :: w(k)
        w = 1
        v(:, :, k) = v(:, :, k) + sum(w)
      end block
    end do
  end subroutine
end module

program main
  use nests
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 7, 26]
  real(8), allocatable, target :: a(:, :), b(:, :), c(:, :), u(:, :, :), v(:, :, :)
  integer, allocatable :: ends(:, :, :)
  integer :: case, n, i
  do case = 1, size(sizes)
    n = sizes(case)
    a = reshape([(mod(i*37, 101)/53d0, i=1, n*n)], [n, n])
    b = transpose(a) - 1
    c = a
    u = reshape([(mod(i*29, 97)/91d0, i=1, n*45)], [n, 5, 9])
    v = u
    ends = reshape([(mod(i, 6) + 1, i=1, 6*3*9)], [6, 3, 9])
    call columns(c, a, b)
    print *, c
    call products(c, a, b, n)
    call factor(a, n)
    print *, a, b, c
    call relax(a, b, n)
    call relax(c, c, n)
    call onto_itself(b, n)
    call planes(u, v, ends, -2)
    print *, a, b, c, u, v, ends
  end do
end program
