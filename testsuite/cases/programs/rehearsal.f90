! No proof follows the doubling strides, but every column uses W alike, so the first one tells.
program rehearsal
  implicit none
  real(8) :: a(64, 200), w(64)
  integer :: i, j, n
  n = 200 - command_argument_count()
  do j = 1, 200
    a(:, j) = [(sqrt(real(i * j, 8)), i = 1, 64)]
  end do
  w = 0
! expect: parallel
  do j = 1, n
    call shuffle(a(1, j), w, 0)
  end do
  print *, sum(a), w(5)
  ! This one leaves part of W for the next column, which the rehearsal must notice.
  do j = 1, n
    call shuffle(a(1, j), w, 1)
  end do
  print *, sum(a), w(5)
  ! What this one touches depends on the data, so the first column says nothing of the others.
! expect: serial
  do j = 1, n
    call shuffle(a(1, j), w, merge(1, 0, a(3, j) > 9))
  end do
  print *, sum(a), w(5)
end program
subroutine shuffle(x, w, skip)
  implicit none
  real(8) :: x(64), w(64)
  integer :: skip, level, stride, i
  stride = 1
  do level = 1, 3
    stride = 2 * stride + 1
    do i = skip * (3 - level), 63
      w(1 + mod(i * stride, 64)) = x(i + 1) / 2
    end do
    do i = 1, 64
      x(i) = w(i) + w(65 - i) / 3
    end do
  end do
end subroutine
