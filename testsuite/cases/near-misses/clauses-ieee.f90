! OpenMP's threads would not share the rounding mode.
! flags: --annotate-only

subroutine rounded(a, n)
  use ieee_arithmetic
  real a(n)
  call ieee_set_rounding_mode(ieee_up)
! serial: the quotients round up
  do i = 1, n
    a(i) = a(i)/3
  end do
end subroutine
