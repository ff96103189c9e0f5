! flags: -O2
! At -O2 the compiler takes the vector SIN, which rounds otherwise, only for some constant counts.
program vector_math_constant_count
  implicit none
  real(8) :: x(1100), y(1100)
  real :: s(1100)
  integer :: i
  do i = 1, size(x)
    x(i) = i*0.37d0 + command_argument_count()
    y(i) = 0
    s(i) = i
  end do
  print *, x(1)
! expect: parallel
  do i = 1, 1000
    y(i) = sin(x(i))
  end do
  print *, y
! expect: parallel
  do i = 1, 999
    y(i) = exp(x(i)/99)
  end do
  print *, y
! expect: parallel
  do i = 3, 1026
    s(i) = cos(s(i))
  end do
  print *, s, i
! expect: parallel
  do i = 1, 1002
    s(i) = log(2 + s(i))
  end do
  print *, s
  y = cos(x)
  print *, y
end program
