! Reductions keep the compiler's order, its zeros and its NaNs.
program reductions
  use, intrinsic :: ieee_arithmetic
  implicit none
  real(8) :: a(14, 15), b(14, 15), row(15), column(14), s, nan
  complex(8) :: z(14, 15), zs(15)
  integer :: k(14, 15), counts(15), total, round
  logical :: some(14)
  nan = ieee_value(s, ieee_quiet_nan)
  do round = 1, 6
    call fill(a, 210, round)
    call fill(b, 210, 9)
    k = int(b*1000)
    select case (round)
    case (2)
      a = -0d0
    case (3)
      a = merge(0d0, -0d0, a > 0)
    case (4)
      a = merge(nan, a, b > -0.3d0)
    case (5)
      a = nan
    case (6)
      a = ieee_value(s, ieee_negative_inf)
    end select
    call show(a, 210)
! expect: parallel
    s = maxval(a)
    call show([s], 1)
! expect: parallel
    s = minval(a, mask=k > 100) - 2*maxval(abs(a - b), k > 9000)
    print *, s
! expect: parallel
    total = count(a > b) + sum(k) + maxval(k, a > 0)/2 + minval(k)
    print *, total
! expect: serial
    s = sum(a)
    print *, s
! expect: parallel
    row = sum(a, 1) + product(b, dim=1, mask=k > 0)
    call show(row, 15)
! expect: parallel
    column = maxval(a, 2)
    call show(column, 14)
! expect: parallel
    row = minval(a, dim=1)
    call show(row, 15)
! expect: parallel
    counts = count(a < b, 1) + minval(k, 1)
! expect: parallel
    some = any(k > 500, 2) .neqv. all(a < 0.5d0, 2)
    print *, counts, some
! expect: parallel
    b = b - spread(sum(b, 1)/14, 1, 14)
    call show(b, 210)
! expect: serial
    b = b - spread(sum(b, 2), 2, 15)
    z = cmplx(b, -b*k, 8)
! expect: parallel
    zs = sum(z*z, 1)
    print *, zs
  end do
! expect: parallel
  s = sum(exp(b*1d-3)*sin(b))
  print *, s
! expect: parallel
  total = dot_product(k(:, 1), k(:, 2))
! expect: parallel
  b = b/sum(b)
  print *, total, b(3, 4)
  total = maxval(k, .false.)
  s = sum(k, .false.) + sum(k)
  print *, total, s
end program

subroutine fill(a, n, key)
  integer :: n, key, i, k
  real(8) :: a(n)
  k = key
  do i = 1, n
    k = mod(k*1597 + 51749, 244944)
    a(i) = (k - 100000)/244945d0
  end do
end subroutine

subroutine show(a, n)
  integer :: n, i
  real(8) :: a(n)
  integer(8) :: h
  h = 1
  do i = 1, n
    h = ieor(h, transfer(a(i), h))
    h = ieor(h, ishft(h, 13))
    h = ieor(h, ishft(h, -7))
  end do
  print *, h
end subroutine
