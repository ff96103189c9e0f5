! Subscripts by which iterations can meet.

subroutine indirect(a, p, q, n)
  real a(*)
  integer p(n + 1), q(n)
! only with distinct-test: the index array can undo the index
  do i = 1, n
    a(i + p(i)) = i
  end do
! serial: neighbouring rows share an end
  do i = 1, n
    do j = p(i), p(i + 1)
      a(j) = i
    end do
  end do
! without distinct-test: each array may be distinct while the two meet
  do i = 1, n
    a(p(i)) = a(q(i))
  end do
! serial: the index array may name the first element
  do i = 1, n
    a(p(i)) = a(1) + 1
  end do
end subroutine

subroutine linearized(a, m, n)
  real a(*)
! serial: each column is one too long
  do i = 1, n
    do j = 1, m + 1
      a(j + (i - 1)*m) = i
    end do
  end do
end subroutine

subroutine overrun(a, n)
  real a(10, *)
! serial: a band runs on into the next columns
  do i = 1, 50
    do j = i, i + 20
      a(j, i) = i
    end do
  end do
end subroutine

subroutine overrun_in_one_branch(a, b, n, m)
  real a(10, *), b(n)
! only with run-time-test: the bounds hold under the condition alone
  do i = 1, n
    do j = 1, m
      if (j <= 10) b(i) = a(j, i)
      a(j, i) = i
    end do
  end do
end subroutine

subroutine token_extent(p, n)
  integer p(n), h
  common /store/ h(1), rest(100)
! serial: H goes on into the rest of its block
  do i = 1, n
    do j = 1, 2
      k = int(sqrt(real(p(i) + j)))
      h(k) = h(k) + 1
    end do
  end do
end subroutine
