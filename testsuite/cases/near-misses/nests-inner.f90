! Nests whose outer loop must keep its order, or that must keep all of it, whatever is done inside.
! flags: -std=legacy

subroutine serial_outside(a, b, c, n)
  real(8) a(n, 0:n), b(n, n), c(n, n)
! serial: every K updates all of A
  do k = 1, n
    do i = 1, n
      do j = 1, n
        a(i, j) = a(i, j - 1)/2 + a(i, j)*b(i, k)
      end do
    end do
  end do
! serial: and so round a product
  do l = 1, n
    do j = 1, n
      do k = 1, n
        do i = 1, n
          c(i, j) = c(i, j) + a(i, k)*b(k, j)
        end do
      end do
    end do
    c(1, 1) = c(n, n)
  end do
end subroutine

subroutine after_its_loop(a, b, n)
  real(8) a(n, n), b(n)
! in order: J is read after its loop
  do i = 1, n
    do j = 1, n
      b(i) = b(i) + a(i, j)
    end do
    b(i) = b(i)/j
  end do
end subroutine

subroutine by_value(a, b, n)
  real(8) a(n, n), b(n)
! in order: a VALUE is a copy, made before B changes
  do i = 1, n
    call add_copy(b(i), b(i), i)
  end do
contains
  subroutine add_copy(s, x, i)
    real(8) s
    real(8), value :: x
    do k = 1, n
      s = s + x*a(i, k)
    end do
  end subroutine
end subroutine

subroutine assumed_away(a, b, n, m)
  real(8) a(n, n), b(n), w(n)
! in order: W is private only under a test
  do i = 1, n
    do j = 1, m
      w(j) = a(i, j)
    end do
    do j = 1, n
      b(i) = b(i) + w(j)*a(i, j)
    end do
  end do
end subroutine

subroutine old_elements(a, b, n)
  real(8) a(n, n), b(n), w(n)
  read *, w
! in order: a lane's copy would lack the rest of W
  do i = 1, n
    w(1) = a(i, 1)
    do j = 1, n
      b(i) = b(i) + w(j)*a(i, j)
    end do
  end do
end subroutine

subroutine overrun(a, b)
  real(8) a(10, *), b(50)
! in order: a band runs on into the next columns
  do i = 1, 50
    do j = i, i + 20
      a(j, 1) = a(j, 1) + b(i)*a(j, 2)
    end do
  end do
end subroutine

subroutine products(a, b, c, d, n, flag)
  real(8) a(n, n), b(n, n), c(n, n), d(n, n)
  logical flag(n)
! without register-blocks: the accumulators move along different loops
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
        d(j, k) = d(j, k) + a(i, k)*c(i, j)
      end do
    end do
  end do
end subroutine
