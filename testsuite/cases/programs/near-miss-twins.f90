! One array under two names, where the names must not be taken for twins; a message from a callee; and a variable that a piece must copy in.
! flags: -O0

module steps
  implicit none
contains
  subroutine shifted(x, y, n)
    integer n, i
    real(8) x(0:n), y(1:n + 1)
    do i = 1, n
      x(i) = y(i) + 1
    end do
  end subroutine
  subroutine previous(x, y, n)
    integer n, i
    real(8) x(n), y(n)
    do i = 2, n
      x(i) = y(i - 1) + 1
    end do
  end subroutine
  subroutine repeated(x, y, n)
    integer n, i, j
    real(8) x(n, n), y(n, n)
    do j = 1, n
      do i = 1, n
        x(i, j) = 0
        x(i, j) = y(i, j) + i
      end do
    end do
  end subroutine
end module

program main
  use steps
  implicit none
  integer n, i, j, iw(2000)
  real(8) a(2000), b(40, 40), w(40)
  real rw(2000)
  equivalence (iw, rw)
  interface
    subroutine halve(x)
      real(8) x(:)
    end subroutine
  end interface
  n = 1999 - command_argument_count()
  a = 0
  call shifted(a, a, n)
  print *, a(n)
  a = 0
  call previous(a, a, n)
  print *, a(n)
  b = 1
  call repeated(b, b, 40)
  print *, b(40, 40)
  iw = 0
  do i = 1, n
    iw(i + 1) = transfer(rw(i) + 1, 0)
  end do
  print *, rw(n)
! expect: parallel
  do j = 1, 40
    call halve(b(:, j))
  end do
  print *, b(:, 40)
  w = [(i, i = 1, 40)]
! expect: parallel
  do j = 1, 40
    do i = 1, 20
      w(i) = j
    end do
    do i = 1, 40
      b(i, j) = w(i) + sum(sqrt(a))
    end do
  end do
  print *, b
! expect: parallel
  do j = 1, 40
    b(1, j) = sum(sqrt(a(1:2040 - 50*j)))
    call check(j, b(1, j))
  end do
end program

subroutine halve(x)
  real(8) x(:)
  x = x/2
end subroutine

subroutine check(j, x)
  real(8) x
  if (j > 1 .and. x > 0) then
    print *, j
    stop
  end if
end subroutine
