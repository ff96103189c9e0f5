! The target is shifted along both axes, once under another name.
program arrays_equivalence
  implicit none
  real(8) :: a(12, 12), b(12, 12)
  integer :: i, k
  equivalence (a, b)
  a = reshape([(modulo(i*0.618d0, 1d0), i = 1, size(a))], shape(a))
  k = command_argument_count() - 1
! expect: serial
  a = 0.25d0*eoshift(a, k, dim=2) - 0.125d0*cshift(b, k, 1)
  print *, a
end program
