! ANINT and NINT in a kernel, at halves and their neighbours, zeros, large values and infinities.
program main
  implicit none
  real(8), parameter :: seeds(9) = [0d0, 0.3d0, 0.5d0, 1.5d0, 2.5d0, 8388607.5d0, 1073741823.5d0, &
                                    2d0**52 - 0.5d0, 2d0**53]
  real(8) :: x(58), y(58), zero = 0
  real(4) :: s(58), t(58)
  integer(8) :: k(58), m(58)
  integer :: i
  x(:29) = [seeds, nearest(seeds, 1d0), nearest(seeds, -1d0), 1d30, 1/zero]
  x(30:) = -x(:29)
  s = real(x)
  s(2) = nearest(0.5, -1.0)
  k = 0
  m = 0
! expect: parallel
  do i = 1, size(x)
    y(i) = anint(x(i))
    t(i) = anint(s(i))
    if (abs(x(i)) < 1d18) k(i) = nint(x(i), 8)
    if (abs(s(i)) < 2e9) m(i) = nint(s(i))
  end do
  print "(z17, z9, 2i20)", (y(i), t(i), k(i), m(i), i=1, size(x))
end program
