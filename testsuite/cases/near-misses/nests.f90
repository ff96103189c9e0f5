! Nests that almost allow a transformation of the scheduler.
! flags: -std=legacy

subroutine products(a, b, c, d, x, n)
  real(8) a(n, n), b(n, n), c(n, n), d(n, n), x(n)
  integer clearing
! without register-blocks: MERGE may skip its operand
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + merge(a(i, k)/x(k), b(k, j), c(i, j) > 0)
      end do
    end do
  end do
! without register-blocks: D moves with both sides
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)*d(i, j)
      end do
    end do
  end do
! without register-blocks: the accumulators move differently
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
        d(j, 1) = d(j, 1) + c(i, j)
      end do
    end do
  end do
! without register-blocks: the steps leave holes, which must not be packed
  do j = 1, n
    do i = 1, n
      do k = 2*i, 2*j
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
      end do
    end do
  end do
! without register-blocks: an operand is a result of another row
  do j = 1, n
    do i = 2, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k)*c(k, j)*c(i, k)
      end do
    end do
  end do
! in order: the library's vector routines round differently
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + exp(a(i, k)*b(k, j))
      end do
    end do
  end do
! in order: and so do its powers
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k)**b(k, j)
      end do
    end do
  end do
! in order: K is read after its loop
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
      end do
      d(i, j) = k
    end do
  end do
! in order: the bound's function would be dropped
  do j = 1, n
    do i = 1, n
      do k = 1, clearing(d(i, j), n)
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
      end do
    end do
  end do
end subroutine

integer function clearing(x, n)
  real(8) x
  x = 0
  clearing = n
end function

subroutine scalars(a, b, c, n, t, debug)
  real(8) a(n, n), b(n, n), c(n, n), t, u, s, w(n)
  logical debug
! in order: the caller reads T
  do j = 1, n
    do i = 1, n
      t = 0
      do k = 1, n
        t = t + a(i, k)*b(k, j)
      end do
      c(i, j) = t
    end do
  end do
  u = 0
! in order: U is carried from row to row
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + u*a(i, k)*b(k, j)
      end do
      u = c(i, j)
    end do
  end do
! in order: the branch that prints is only assumed away
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
      end do
      if (debug) call trace(i)
    end do
  end do
  s = 0
! in order: a floating sum keeps its order
  do j = 2, n
    do i = 2, n
      a(i, j) = a(i - 1, j) + a(i, j - 1)
      s = s + a(i, j)
    end do
  end do
  t = s
! in order: the order decides which zero is kept
  do j = 2, n
    do i = 2, n
      a(i, j) = a(i - 1, j) + a(i, j - 1)
      if (a(i, j) > s) s = a(i, j)
    end do
  end do
  t = t + s
! in order: the order decides which mark is left
  do j = 2, n
    do i = 2, n
      a(i, j) = a(i - 1, j) + a(i, j - 1)
      if (abs(a(i, j)) > s) then
        s = abs(a(i, j))
        u = i
      end if
    end do
  end do
  t = t + s
! in order: the maximum so far is read
  do j = 2, n
    do i = 2, n
      s = max(s, abs(a(i, j)))
      a(i, j) = s*(a(i - 1, j) + a(i, j - 1))
    end do
  end do
  t = t + s
end subroutine

subroutine trace(i)
  print *, i
end subroutine

subroutine callees(a, b, c, p, n)
  real(8) a(n, n), b(n, n), c(n, n)
  integer p(n)
! in order: the argument is evaluated before C changes
  do j = 1, n
    do i = 1, n
      call add_all(c(i, j), 2*c(i, j), a, i, n)
    end do
  end do
! in order: a VALUE is a copy
  do j = 1, n
    do i = 1, n
      call add_copy(c(i, j), b(i, j), a, i, n)
    end do
  end do
! in order: the subscript is in the callee's terms
  do j = 1, n
    do i = 1, n
      call add_gathered(c(i, j), a, p, i, n)
    end do
  end do
! in order: the callee takes a real for an integer
  do j = 1, n
    do i = 1, n
      call add_all(c(i, j), 2, a, i, n)
    end do
  end do
contains
  subroutine add_copy(s, x, a, i, n)
    real(8) s, a(n, n)
    real(8), value :: x
    do k = 1, n
      s = s + x*a(i, k)
    end do
  end subroutine
end subroutine

subroutine add_all(s, x, a, i, n)
  real(8) s, x, a(n, n)
  do k = 1, n
    s = s + x*a(i, k)
  end do
end subroutine

subroutine add_gathered(s, a, p, i, n)
  real(8) s, a(n, n)
  integer p(n)
  do k = 1, n
    s = s + a(i, p(k))
  end do
end subroutine

subroutine orders(a, b, p, n)
  real(8) a(0:n + 1, 0:n + 1), b(0:n + 1, 0:n + 1), w(n)
  integer p(n)
! without interchange: the dependence runs down one axis and up the other
  do j = 1, n
    do i = 1, n
      a(j, i) = a(j - 1, i + 1)/2
    end do
  end do
! without interchange: or down both
  do j = 1, n
    do i = 1, n
      a(j, i) = a(j - 1, i - 1)/2
    end do
  end do
! without time-tiles: the index array may lead anywhere
  do k = 1, 9
    do j = 1, n
      do i = 1, n
        a(p(i), j) = a(i - 1, j) + a(i, j - 1)
      end do
    end do
  end do
! without time-tiles: no skew covers the distance
  do k = 1, 9
    do j = 1, n
      do i = 1, n
        a(i, j) = a(i - 1, j) + a(n + 1 - i, n + 1 - j)
      end do
    end do
  end do
  do k = 1, n
! without index-split: the parts are recurrences too
    do j = 1, n
      do i = 1, n
        a(i, j) = a(i, j - 1) + a(i, k)*a(k, j)
      end do
    end do
  end do
! without fusion: the first nest is a recurrence
  do j = 1, n
    do i = 1, n
      a(i, j) = a(i, j - 1)/2
    end do
  end do
  do j = 1, n
    do i = 1, n
      b(i, j) = a(i, j)/2
    end do
  end do
! in order: CYCLE leaves the inner loop
  outer: do j = 1, n
  do i = 1, n
    if (i > j) cycle outer
    a(j, i) = a(j, i)/2
    b(j, i) = 0
  end do
  b(j, 0) = 1
end do outer
end subroutine

subroutine panels(a, b, n)
  real(8) a(n, n), b(n, n)
! without panels: a column reads its neighbour
  do j = 2, n
    do i = n, 1, -1
      do k = i + 1, n
        b(i, j) = b(i, j) - a(i, k)*b(k, j - 1)
      end do
    end do
  end do
! without panels: the columns meet in A
  do j = 1, n
    do i = n, 1, -1
      do k = i + 1, n
        b(i, j) = b(i, j) - a(i, k)*b(k, j)
      end do
      a(i, i - 1) = b(i, j)
    end do
  end do
end subroutine
