! Work arrays and scalars that an iteration does not quite set before it reads them.

subroutine work_arrays(a, b, p, q, n)
  real a(n, n), b(n, n), w(n), v(n, n)
  integer p(n, n), q(n)
! serial: the mask leaves elements of an earlier iteration
  do i = 1, n
    where (a(:, i) > 0) w = a(:, i)
    b(:, i) = w
  end do
  w = 0
! serial: another element is read than was set
  do i = 1, n
    w(1) = 0
    w(p(1, i)) = a(1, i)
    b(1, i) = w(p(2, i))
  end do
! serial: the index array may miss elements
  do i = 1, n
    w(1) = 0
    do j = 1, n
      w(p(j, i)) = a(j, i)
    end do
    b(:, i) = w
  end do
  w = 0
! serial: the condition may skip elements
  do i = 1, n
    do j = 1, n
      if (a(j, i) > 0) w(j) = a(j, i)
    end do
    b(:, i) = w
  end do
  w = 0
! serial: the loop may end early
  do i = 1, n
    do j = 1, n
      w(j) = a(j, i)
      if (a(j, i) > 0) exit
    end do
    b(:, i) = w
  end do
  w = 0
! serial: the columns may be short
  do i = 1, n
    do j = 1, n
      do k = 1, p(j, i)
        v(k, j) = a(k, i)
      end do
    end do
    b(:, i) = v(n, :)
  end do
! serial: FORALL reads the old values
  do i = 1, n
    w(1) = 0
    forall (j = 2:n) w(j) = w(j - 1) + a(j, i)
    b(:, i) = w
  end do
  w = 0
! serial: the inner loop may have no trips
  do i = 1, n
    do j = 1, q(i)
      t = a(j, i)
    end do
    b(1, i) = t
  end do
end subroutine

subroutine last_values(a, b, p, n, w, t)
  real a(n, n), b(n), w(n)
  integer p(n)
! serial: each iteration leaves another element
  do i = 1, n
    w(1) = 0
    w(p(i)) = a(1, i)
    b(i) = w(1)
  end do
! serial: the last iteration may end early
  do i = 1, n
    do j = 1, n
      w(j) = a(j, i)
      if (a(j, i) > 0) exit
    end do
  end do
! serial: the last iteration may start late
  do i = 1, n
    w(n) = 0
    do j = p(i), n
      w(j) = a(j, i)
    end do
  end do
! serial: the last iteration may stop short
  do i = 1, n
    do j = 1, p(i)
      w(j) = a(j, i)
    end do
  end do
! serial: the last mask may leave elements
  do i = 1, n
    where (a(:, i) > 0) w = a(:, i)
  end do
! serial: a piece cannot tell whether its callee has assigned
  do i = 1, n
    call keep_positive(t, a(1, i))
  end do
end subroutine

subroutine keep_positive(t, x)
  if (x > 0) t = x
end subroutine

subroutine wrap_around(a, b, n)
  real a(n), b(n)
  k = n
! serial: CYCLE may skip the assignment
  do i = 1, n
    a(i) = b(k)
    if (b(i) > 0) cycle
    k = i
  end do
end subroutine

subroutine counters(a, b, p, n)
  real a(*), b(n, n)
  integer p(n)
  k = 0
! without induction: the inner loop counts less if it ends early
  do i = 1, n
    do j = 1, n
      if (b(j, i) > 0) goto 10
      k = k + 1
    end do
10  b(1, i) = k
  end do
  k = 0
! only with range-test: the steps may be zero
  do i = 1, n
    a(k) = i
    k = k + p(i)
  end do
end subroutine

subroutine rehearsals(a, b, p, n)
  real a(n, n), b(n, n), w(n)
  integer(2) short(n)
  integer p(n)
! serial: a section cannot be watched
  do i = 1, n
    do j = 1, n
      w(p(j)) = a(j, i)
    end do
    b(:, i) = w
  end do
! serial: only assignments are watched
  do i = 1, n
    do j = 1, n
      w(p(j)) = a(j, i)
    end do
    do j = 1, n
      where (a(:, i) > w(j)) b(:, i) = 0
    end do
  end do
! serial: the data choose the elements
  do i = 1, n
    do j = 1, n
      k = int(a(j, i))
      w(k) = j
    end do
    do j = 1, n
      b(j, i) = w(j)
    end do
  end do
! serial: a function could run between the marks and the accesses
  do i = 1, n
    do j = 1, n
      w(p(j)) = a(j, i)
    end do
    do j = 1, n
      b(j, i) = w(j)*twice(a(j, i))
    end do
  end do
! serial: two elements would share a mark
  do i = 1, n
    do j = 1, n
      short(p(j)) = int(a(j, i), 2)
    end do
    do j = 1, n
      b(j, i) = short(j)
    end do
  end do
! serial: the data choose the branch
  do i = 1, n
    do j = 1, n
      if (a(j, i) > 0) w(p(j)) = a(j, i)
    end do
    do j = 1, n
      b(j, i) = w(j)
    end do
  end do
end subroutine

function twice(x)
  twice = 2*x
end function

subroutine pipelines(a, b, n, u, m)
  real a(n, n), b(n)
! serial: an iteration may pass its turn by
  do i = 1, n
    t = 0
    do j = 1, n
      t = t + sqrt(a(j, i))
    end do
    if (t > 9) cycle
    u = u/2 + t
  end do
! serial: or jump past it
  do i = 1, n
    t = 0
    do j = 1, n
      t = t + sqrt(a(j, i))
    end do
    if (t > 9) goto 10
    u = u/2 + t
10  b(i) = t
  end do
! serial: a pipeline has no pieces to keep a count
  do i = 1, n
    if (b(i) > 0) m = m + 1
    t = 0
    do j = 1, n
      t = t + sqrt(a(j, i))
    end do
    u = u/2 + t
  end do
end subroutine
