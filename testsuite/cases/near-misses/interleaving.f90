! Iterations round a sum that must not run in step.

subroutine strands(a, b, p, n, t, k, most)
  real a(n, n), b(n), w(n), most
  integer p(n)
! without interleaving: iterations end at different statements
  do i = 1, n
    s = 0
    do j = 1, n
      s = s + a(p(j), i)
    end do
    if (s > 0) cycle
    b(i) = s
  end do
  k = i
! without interleaving: the last to assign must win
  do i = 1, n
    s = 0
    do j = 1, n
      s = s + a(p(j), i)
    end do
    if (s > 0) t = s
  end do
! without interleaving: the first of equal maxima must win
  do i = 1, n
    s = 0
    do j = 1, n
      s = s + a(p(j), i)
    end do
    if (s > most) then
      most = s
      k = i
    end if
  end do
  w = 1
! without interleaving: the strands' copies would lack the old elements
  do i = 1, n
    w(1) = b(i)
    s = 0
    do j = 1, n
      s = s + w(j)*a(p(j), i)
    end do
    b(i) = s
  end do
! without interleaving: vector and scalar EXP round differently
  do i = 1, n
    s = 0
    do j = 1, n
      s = s + exp(a(p(j), i))
    end do
    b(i) = s
  end do
! without interleaving: later strands would have begun before the STOP
  do i = 1, n
    s = 0
    do j = 1, n
      s = s + a(p(j), i)
    end do
    if (s < 0) stop 1
    b(i) = s
  end do
! without interleaving: the inner iterations feed each other
  do i = 1, n
    do l = 2, i
      s = a(l - 1, i)
      do j = 1, n
        s = s + b(p(j))*l
      end do
      a(l, i) = s
    end do
  end do
  k = k + i
! without interleaving: they may meet, and a kernel makes no tests
  do i = 1, n
    do l = 1, i
      s = a(p(l), i)
      do j = 1, n
        s = s + b(p(j))*l
      end do
      a(p(l), i) = s
    end do
  end do
  k = k + i
! without interleaving: SELECT CASE is not studied
  do i = 1, n
    s = 0
    do j = 1, n
      s = s + a(p(j), i)
    end do
    select case (p(i))
    case (1)
      b(i) = s
    end select
  end do
end subroutine
