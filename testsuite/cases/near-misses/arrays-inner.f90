! Array statements that must not become loops of the nest round them, and others that loops cannot stand for.

subroutine inside(a, b, p, n)
  real a(n, n), b(n, n)
  integer p(n, n)
! without array-loops: the compiler may call EXP's vector form
  do j = 1, n
    where (a(:, j) > 0) b(:, j) = exp(a(:, j))
  end do
! without array-loops: the statement changes its own extent
  do j = 1, n
    where (a(1:p(1, j), j) > 0) p(1:p(1, j), j) = 0
  end do
end subroutine

subroutine unusual(a, b, s, n, words)
  real a(n, n), b(n, n)
  real(16) s, q(100)
  character(2) words(n)
  read *, q
! serial: its start would have to be written as a constant
! because: it seeks an extreme of an unusual kind
! because: an extreme of an unusual kind
  s = maxval(q)
  print *
! serial: strings are left alone
! because: its elements are not known to be numbers or logicals
! because: not known to be numbers or logicals
  a(:, 1) = len_trim(words)
  print *
! serial: the bound is evaluated once
! because: it changes its own bounds
! because: it changes its own bounds
  do concurrent (i = 1:n)
    n = 0
  end do
end subroutine
