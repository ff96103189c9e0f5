! flags: -O2 -march=native -fno-inline
! gfortran fuses complex products where it vectorizes them, so their loops must keep their shape.
subroutine twist(n, a, z)
  integer :: n, i
  complex(8) :: a(n, 2), z, y
  y = z
! expect: parallel
  do i = 1, n
    a(i, 1) = a(i, 1)*a(i, 2) + y
  end do
  do i = 1, n
    a(i, 2) = a(i, 2)*y
  end do
end subroutine

program complex_products
  complex(8) :: a(1000, 2)
  a = reshape([(cmplx(1/(i + 0.3d0), 7/(i + 0.1d0), 8), i = 1, size(a))], shape(a))
  call twist(1000 - command_argument_count(), a, (0.3d0, 0.7d0))
  print *, a
end program
