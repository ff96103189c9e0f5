! Updates that are almost reductions.
! flags: -std=legacy

subroutine operators(p, x, n, k)
  integer p(n)
  real x(n)
! serial: the operators differ
  do i = 1, n
    k = k*2 + p(i)
  end do
! serial: each step truncates
  do i = 1, n
    k = k + x(i)
  end do
! serial: the sign alternates
  do i = 1, n
    k = p(i) - k
  end do
! serial: the callee adds to the bits as a real
  do i = 1, n
    call add(k, x(i))
  end do
end subroutine

subroutine add(s, x)
  s = s + x
end subroutine

subroutine add_to_total(x)
  common /total/ total
  total = total + x
end subroutine

subroutine extremes(a, b, n, s, k)
  real a(n), b(n)
! serial: every new maximum leaves a mark
  do i = 1, n
    if (a(i) > s) then
      s = a(i)
      b(i) = 1
    end if
  end do
! serial: every other element leaves one
  do i = 1, n
    if (a(i) > s) then
      s = a(i)
    else
      b(i) = 1
    end if
  end do
! serial: what is kept is truncated
  do i = 1, n
    if (a(i) > k) k = a(i)
  end do
! serial: what is kept is not what is compared
  do i = 1, n
    if (a(i) > s) s = b(i)
  end do
! serial: the place goes with only one of two comparisons
  do i = 1, n
    if (a(i) > s) then
      s = a(i)
      k = i
    end if
    if (b(i) > s) s = b(i)
  end do
! serial: the place is reset
  do i = 1, n
    k = 0
    if (a(i) > s) then
      s = a(i)
      k = i
    end if
  end do
! without reduction: the callee's IF may hold more than is seen
  do i = 1, n
    call keep_greater(s, a(i))
  end do
! serial: the place is kept in a callee
! because: S, written
  do i = 1, n
    call keep(s, k, a(i), i)
  end do
end subroutine

subroutine keep_greater(s, x)
  if (x > s) s = x
end subroutine

subroutine keep(s, k, x, i)
  if (x > s) then
    s = x
    k = i
  end if
end subroutine

subroutine ordered(a, n, s, v)
  real a(n, n), v(2)
  common /total/ total
! without ordered-sum: a callee cannot log its term
  do i = 1, n
    t = exp(sin(a(1, i)) + cos(a(2, i)))
    call add_to_total(t)
  end do
! without ordered-sum: nor can an array statement
  do i = 1, n
    t = exp(sin(a(1, i)) + cos(a(2, i)))
    v = v + t
  end do
! without ordered-sum: a product is no sum
  do i = 1, n
    t = exp(sin(a(1, i)) + cos(a(2, i)))
    s = s*t
  end do
! without ordered-sum: the terms before a STOP would be lost
  do i = 1, n
    t = exp(sin(a(1, i)) + cos(a(2, i)))
    if (t > 5) stop 1
    s = s + t
  end do
end subroutine
