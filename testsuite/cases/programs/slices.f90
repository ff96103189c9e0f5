! kapok: --min-work=2000
! A loop along an edge needs no threads beside a nest over the matrix, unless it runs more often.
subroutine step(u, n, m)
  integer :: n, m, i, j
  real(8) :: u(n, m)
! expect: serial
  do i = 1, n
    u(i, 1) = u(i, 2)/3
  end do
! expect: parallel
  do j = 1, m
    do i = 1, n
      u(i, j) = sqrt(u(i, j) + i)
    end do
  end do
  do j = 2, m
    print *, u(n, j - 1)
! expect: parallel
    do i = 1, n
      u(i, j) = u(i, j)/u(i, j - 1)
    end do
  end do
end subroutine

program slices
  real(8) :: u(3000, 20)
  u = 1
  do k = 1, 500
    call step(u, 3000 - command_argument_count(), 20 - command_argument_count())
  end do
  print *, sum(u)
end program
