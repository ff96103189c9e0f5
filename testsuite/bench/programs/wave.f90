! A wave on a membrane, by leapfrog steps.
! sizes: 16 200 1500
program wave
  implicit none
  real(8), allocatable :: height(:, :), speed(:, :)
  integer :: n, step

  read *, n
  allocate (height(n, n), speed(n, n))
  height = 0
  speed = 0
  height(n / 3, n / 2) = 1
  do step = 1, 300000000 / n**2
    call leap(n, height, speed)
  end do
  print *, height(n / 2, n / 2), sum(height**2)
end program

subroutine leap(n, height, speed)
  implicit none
  integer :: n, i, j
  real(8) :: height(n, n), speed(n, n)

  do j = 2, n - 1
    do i = 2, n - 1
      speed(i, j) = speed(i, j) + 0.25d0 * (height(i-1, j) + height(i+1, j) + height(i, j-1) &
                                            + height(i, j+1) - 4 * height(i, j))
    end do
  end do
  do j = 2, n - 1
    do i = 2, n - 1
      height(i, j) = height(i, j) + speed(i, j)
    end do
  end do
end subroutine
