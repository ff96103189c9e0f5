! Neighbouring loops over one range run in one pass, unless one needs all that another has done.
module steps
  implicit none
contains
  subroutine together(n, x, r, p, q, t, count)
    integer :: n, i, count
    real(8) :: x(n), r(n), p(n), q(n), t
! expect: parallel
    do i = 1, n
      t = p(i)/3
      x(i) = x(i) + t
    end do
! expect: parallel
    do 10 i = 1, n
      t = q(i) - x(i)
10  r(i) = r(i)*t
! expect: parallel
    do i = 1, n
      count = count + int(r(i))
      p(i) = r(i) + 0.5d0*p(i)
    end do
    count = count + i
  end subroutine

  subroutine shifted(n, x, r)
    integer :: n, i
    real(8) :: x(n + 1), r(n + 1)
    do i = 1, n
      x(i) = x(i) + r(i)
    end do
! expect: parallel
    do i = 1, n
      r(i) = x(i + 1)/2
    end do
  end subroutine

  subroutine last_value(n, x, r)
    integer :: n, i
    real(8) :: x(n), r(n), t
    do i = 1, n
      t = x(i)/7
      x(i) = t
    end do
! expect: parallel
    do i = 1, n
      r(i) = r(i) + t
    end do
  end subroutine

  subroutine total(n, x, r)
    integer :: n, i, k
    real(8) :: x(n), r(n)
    k = 0
    do i = 1, n
      k = k + int(x(i))
    end do
! expect: parallel
    do i = 1, n
      r(i) = r(i) + k
    end do
  end subroutine

  subroutine own_bound(n, x, r)
    integer :: n, i, m
    real(8) :: x(n), r(n)
    m = n
    do i = 1, m
      m = i/2
      x(i) = x(i) + m
    end do
    do i = 1, m
      r(i) = r(i) + 1
    end do
  end subroutine

  subroutine bound_in_array(n, k, r)
    integer :: n, i, k(n)
    real(8) :: r(n)
    do i = 1, k(1)
      k(i) = 40
    end do
    do i = 1, k(1)
      r(i) = r(i) + 1
    end do
  end subroutine
end module

subroutine copies(n, a, b, c, d)
  integer :: n, i
  real(8) :: a(n), b(n), c(n), d(n)
  do i = 1, n
    a(i) = b(i) + 1
  end do
  do i = 1, n
    c(i) = d(i)*2
  end do
end subroutine

program chains
  use steps
  implicit none
  integer, parameter :: n = 700
  real(8) :: v(n + 1, 4), t
  integer :: i, count, k(n)
  v = reshape([(modulo(i*0.618d0, 3d0), i = 1, size(v))], shape(v))
  count = 0
  k = n
  call together(n, v(1, 1), v(1, 2), v(1, 3), v(1, 4), t, count)
  call together(0, v(1, 1), v(1, 2), v(1, 3), v(1, 4), t, count)
  call shifted(n, v(1, 1), v(1, 2))
  call last_value(n, v(1, 1), v(1, 3))
  call total(n, v(1, 2), v(1, 4))
  call own_bound(n, v(1, 1), v(1, 2))
  call bound_in_array(n, k, v(1, 3))
  call copies(n, v(1, 1), v(1, 2), v(1, 3), v(1, 4))
  call copies(n, v(1, 1), v(1, 2), v(1, 3), v(2, 1))
  print *, t, count, v
end program
