! Each plane's factors are independent, and only the sweep through them depends on the plane before.
program pipeline
  implicit none
  real(8) :: u(40, 40, 60), f(40, 40), total
  integer :: i, j, k, n
  n = 60 - command_argument_count()
  u = 1
  total = 0
! expect: parallel
  do k = 2, n
    do j = 1, 40
      do i = 1, 40
        f(i, j) = sqrt(real(i + j * k, 8)) / (1 + sqrt(real(k + i, 8)))
      end do
    end do
    call sweep(u(1, 1, k - 1), u(1, 1, k), f)
    total = total / 3 + u(40, 40, k)
  end do
  print *, total, sum(u), f(3, 4)
  ! Here the factors need the plane before, so nothing can overlap.
! expect: serial
  do k = 2, n
    do j = 1, 40
      do i = 1, 40
        f(i, j) = sqrt(abs(u(i, j, k - 1))) / (1 + sqrt(real(k + i, 8)))
      end do
    end do
    call sweep(u(1, 1, k - 1), u(1, 1, k), f)
  end do
  print *, sum(u)
end program
subroutine sweep(below, plane, f)
  real(8) :: below(40, 40), plane(40, 40), f(40, 40)
  do j = 2, 40
    do i = 2, 40
      plane(i, j) = 0.1d0 * f(i, j) * (below(i, j) + plane(i - 1, j)) / (1 + plane(i, j - 1))
    end do
  end do
end subroutine
