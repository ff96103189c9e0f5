! Nests whose order shows if a dependence or a copy is overlooked.

program main
  implicit none
  integer n, i, j, p(23)
  real(8) a(23, 23), b(23, 23), c(23, 23)
  n = 23 - command_argument_count()
  do j = 1, n
    p(j) = 1 + mod(j*j, n)
    do i = 1, n
      a(i, j) = mod(i*i + 5*j, 13)/9d0
      b(i, j) = mod(3*i + j*j, 11)/7d0
    end do
  end do
  c = 1
  call fed_from_below(n, a, b, c)
  print *, a, c
  call changing_condition(n, a, b)
  print *, a
  call scattered(n, a, b, p)
  print *, a
  call uneven_terms(n, a, b, c)
  print *, b, c
  call in_step(n, a, p)
  call substitutions(n, a, b, c)
  print *, b, c
  call steep(n, a)
  print *, a
  call shifted_twice(a, n)
end program

subroutine fed_from_below(n, a, b, c)
  real(8) a(n, n), b(n, n), c(n, n)
  do j = 2, n
    do i = 2, n
      c(i, j) = c(i - 1, j)/2 + a(i, j - 1)
      a(i, j) = a(i, j - 1)/3 + b(i, j)
    end do
  end do
end subroutine

subroutine changing_condition(n, a, b)
  real(8) a(n, n), b(n, n)
  do i = 1, n
    if (a(i, 1) > 0.5d0) then
      do j = 1, n
        a(i, j) = a(i, j)/4 - b(i, j)
      end do
    end if
  end do
end subroutine

subroutine scattered(n, a, b, p)
  real(8) a(n, n), b(n, n)
  integer p(n)
  do j = 2, n
    do i = 1, n
      a(j, i) = a(j - 1, p(i))/2 + b(j, i)
    end do
  end do
end subroutine

subroutine uneven_terms(n, a, b, c)
  real(8) a(n, n), b(n, n), c(n, n)
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*a(k, j)
        if (i > j) b(i, j) = b(i, j) + a(i, k)*a(k, j)
      end do
    end do
  end do
end subroutine

subroutine in_step(n, a, p)
  real(8) a(n, n), out(n), s, t, most
  integer p(n)
  most = -1
  do i = 1, n
    s = 0
    do j = 1, n
      s = s + a(p(j), i)
    end do
    t = s/3
    out(i) = t
    s = sign(0d0, mod(i, 2) - 0.5d0)*t*t
    if (s > most) most = s
  end do
  print *, out, most, i
end subroutine

subroutine shifted_twice(a, n)
  real(8) a(n, n), b(n, n)
  b = a
  b = cshift(b, 1, 2) - cshift(cshift(b, 1, 2), 2, 2)
  print *, b
end subroutine

subroutine substitutions(n, a, b, c)
  real(8) a(n, n), b(n, n), c(n, n), t
  real r
  do j = 1, n
    do k = 1, n
      r = a(k, j)
      do i = 1, n
        c(i, j) = c(i, j) + r*b(i, k)
      end do
    end do
  end do
  do j = 1, n
    do k = 1, n
      t = b(k, j)
      do i = 1, n
        b(i, j) = b(i, j) - t*a(i, k)/64
      end do
    end do
  end do
end subroutine

subroutine steep(n, a)
  real(8) a(n, n)
  do k = 1, 5
    do j = 2, n - 1
      do i = 2, n - 1
        a(i, j) = (a(i - 1, j) + a(i + 1, j - 1) + a(i, j + 1))/3
      end do
    end do
  end do
end subroutine
