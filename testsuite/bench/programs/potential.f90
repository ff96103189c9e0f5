! The potential at each of N charges, through a routine with scratch space in COMMON.
! sizes: 10 150 4000
program potential
  implicit none
  integer, parameter :: most = 4000
  real(8) :: x(most), y(most), field(most)
  integer :: n, i, repeat

  read *, n
  do i = 1, n
    x(i) = mod(37 * i, 101)
    y(i) = mod(53 * i, 103)
  end do
  field = 0
  do repeat = 1, 120000000 / n**2
    do i = 1, n
      call add_potential(n, x, y, x(i) + 0.5d0, y(i), field(i))
    end do
  end do
  print *, field(1), field(n), sum(field(1:n))
end program

subroutine add_potential(n, x, y, at_x, at_y, total)
  implicit none
  integer :: n, k
  real(8) :: x(n), y(n), at_x, at_y, total, distance
  common /work/ distance(4000)

  do k = 1, n
    distance(k) = sqrt((x(k) - at_x)**2 + (y(k) - at_y)**2)
  end do
  do k = 1, n
    total = total + 1 / distance(k)
  end do
end subroutine
