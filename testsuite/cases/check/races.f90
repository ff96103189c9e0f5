! A marker names what the next line must draw; no other line may draw anything.
module state
  integer :: calls, mine
  !$omp threadprivate(mine)
contains
  subroutine count_call()
    ! error: omp-race
    calls = calls + 1
  end subroutine
  subroutine count_mine()
    mine = mine + 1
  end subroutine
  subroutine scale(x)
    real :: x, t = 0, u
    ! error: omp-saved-variable
    t = 2*x
    u = t
    x = u
  end subroutine
  subroutine wait()
    !$omp barrier
  end subroutine
end module

subroutine loops(a, b, ix, n, m)
  real :: a(*), b(n, n), w(8)
  integer :: ix(n)
  !$omp parallel do
  do i = 1, n
    ! error: omp-race
    a(i) = a(i + 5000)
  end do
  !$omp parallel do
  do i = 1, n
    a(i) = a(i + m)
  end do
  !$omp parallel do
  do i = 1, n
    a(ix(i)) = a(ix(i)) + 1
  end do
  !$omp parallel do
  do i = 2, n, 2
    a(i) = a(i - 1)
  end do
  !$omp parallel do
  do i = 2, n
    if (ix(i) == m) a(i) = a(i - 1)
  end do
  !$omp parallel do
  do j = 1, n
    do i = 2, n
      b(i, j) = b(i - 1, j)
    end do
  end do
  !$omp parallel do collapse(2)
  do j = 1, n
    do i = 2, n
      ! error: omp-race
      b(i, j) = b(i - 1, j)
    end do
  end do
  !$omp parallel do schedule(static, 2)
  do i = 0, n
    a(i/2 + 1) = i
  end do
  !$omp parallel do if(m > 0)
  do i = 1, n
    if (m <= 0) a(i) = a(i + 1)
  end do
  !$omp parallel do
  do j = 1, n
    ! error: omp-missing-clause
    w = b(1:8, j)
    a(j) = sum(w)
  end do
  !$omp parallel do
  do i = 1, n
    ! warning: omp-missing-clause
    if (a(i) > 0) m = m + 1
  end do
end subroutine

subroutine calls_out(a, n)
  use state
  real :: a(n)
  !$omp parallel do
  do i = 1, n
    call count_call()
    call count_mine()
    call scale(a(i))
  end do
end subroutine

subroutine phases(a, b, c, n)
  use state
  real :: a(n), b(n), c(n)
  !$omp parallel
  !$omp do
  do i = 1, n
    a(i) = i
  end do
  !$omp end do nowait
  !$omp do
  do i = 1, n
    ! error: omp-race
    b(i) = a(i)
  end do
  !$omp end do nowait
  !$omp do
  do i = 1, n - 1
    c(i) = b(i + 1)
  end do
  !$omp end do nowait
  call wait()
  !$omp single
  x = c(2)
  !$omp end single
  !$omp master
  ! error: omp-race
  y = x
  !$omp end master
  !$omp do
  do i = 1, n
    c(i) = x + y
  end do
  !$omp end parallel
end subroutine

subroutine steps(a, b, n)
  real :: a(n), b(n)
  !$omp parallel
  do k = 1, 10
    !$omp do
    do i = 2, n
      b(i) = a(i - 1)
    end do
    !$omp do
    do i = 2, n
      ! error: omp-race
      a(i) = b(i)
    end do
    !$omp end do nowait
  end do
  !$omp end parallel
  !$omp parallel
  do k = 1, 10
    !$omp do
    do i = 2, n
      b(i) = a(i - 1)
    end do
    !$omp single
    a(k) = b(n)
    !$omp end single
  end do
  !$omp end parallel
end subroutine

subroutine exclusion(a, n, s, t, u, v, next)
  use omp_lib
  real :: a(n), part(0:99)
  integer(omp_lock_kind) :: one, other
  !$omp parallel private(me, slot)
  me = omp_get_thread_num()
  part(me) = 0
  if (me == 0) first = 1
  !$omp critical
  s = s + 1
  next = next + 1
  slot = next
  !$omp end critical
  a(int(slot)) = me
  !$omp critical (left)
  ! error: omp-race
  t = 2*t
  !$omp end critical (left)
  !$omp critical (right)
  part(me) = t
  !$omp end critical (right)
  !$omp atomic
  u = u + 1
  call omp_set_lock(one)
  ! error: omp-race
  v = 2*v
  w = w + 1
  call omp_unset_lock(one)
  call omp_set_lock(other)
  part(me) = v
  call omp_unset_lock(other)
  !$omp end parallel
  !$omp parallel do ordered
  do i = 2, n
    !$omp ordered
    a(i) = a(i - 1)
    !$omp end ordered
  end do
  !$omp parallel sections
  a(1) = s
  !$omp section
  ! error: omp-race
  a(2) = t
  !$omp section
  u = a(2)
  !$omp end parallel sections
  !$omp target teams distribute parallel do map(tofrom: s)
  do i = 1, n
    !$omp critical
    ! error: omp-race
    s = s + a(i)
    !$omp end critical
  end do
end subroutine

subroutine lanes(a, n, s)
  real :: a(n)
  !$omp simd
  do i = 2, n
    ! error: omp-simd-dependence
    a(i) = a(i - 1)
  end do
  !$omp simd
  do i = 2, n
    a(i - 1) = a(i)
  end do
  !$omp simd safelen(4) reduction(+: s)
  do i = 5, n
    a(i) = a(i - 4)
    s = s + a(i)
  end do
end subroutine

subroutine tasks(a, n)
  real :: a(n)
  !$omp parallel
  !$omp single
  !$omp task depend(out: x)
  x = 1
  !$omp end task
  !$omp task depend(in: x) depend(out: y)
  y = x
  !$omp end task
  !$omp task depend(in: y)
  ! error: omp-task-race
  z = x + y
  !$omp end task
  print *, z
  !$omp taskwait
  print *, y
  do i = 1, n
    !$omp task depend(out: a(i))
    a(i) = i
    ! error: omp-task-race
    total = total + i
    !$omp end task
  end do
  !$omp taskwait
  do i = 2, n
    !$omp task depend(in: a(i - 1)) depend(out: a(i))
    a(i) = a(i - 1)
    !$omp end task
  end do
  !$omp end single
  !$omp single
  !$omp taskloop
  do i = 2, n
    ! error: omp-race
    a(i) = a(i - 1)
  end do
  !$omp end single
  !$omp end parallel
end subroutine

subroutine orphan(a, work, n, me)
  real :: a(n), work(8, *)
  common /sums/ total
  !$omp do
  do i = 2, n
    t = a(i)
    work(1, me) = t
    ! error: omp-missing-clause
    total = total + t
  end do
end subroutine

subroutine clauses(a, n, x, s, p)
  real :: a(n)
  !$omp parallel do private(x)
  do i = 1, n
    ! error: omp-private-undefined
    a(i) = x
  end do
  !$omp parallel do firstprivate(x) lastprivate(y) private(t)
  do i = 1, n
    t = x
    y = t + i
  end do
  a(1) = y
  ! error: omp-private-lost
  a(2) = t
  !$omp parallel do reduction(+: s, p)
  do i = 1, n
    s = s - a(i)
    ! warning: omp-wrong-reduction
    p = p*a(i)
  end do
end subroutine

subroutine near_misses(a, n, m)
  real :: a(*)
  !$omp parallel do
  do i = 1, n
    do j = 1, m
      a(32*i + j) = i
    end do
  end do
  !$omp parallel do ordered
  do i = 2, n
    a(i) = i
    !$omp ordered
    a(i) = a(i) + a(i - 1)
    !$omp end ordered
  end do
  !$omp parallel do ordered
  do i = 2, n
    !$omp ordered
    x = a(i - 1)
    !$omp end ordered
    ! error: omp-race
    a(i) = i
  end do
  !$omp parallel
  block
    real :: own
    own = 1
  end block
end subroutine

subroutine unclosed(x)
  ! error: omp-structure
  !$omp parallel
  x = 1
  ! error: omp-structure
  !$omp do
  x = 2
end subroutine

subroutine misspelt()
  ! warning: omp-syntax
  !$omp paralel
end subroutine

module extremes
  intrinsic min, max
end module

subroutine spelled_oddly(a, n, g)
  use extremes, min => max, max => min
  real :: a(n)
  r = 0
  !$omp parallel do reduction(min:r) first&
  !$ompprivate(g)
  do i = 1, n
    r = min(r, a(i)*g)
  end do
  !$omp parallel do reduction(max:r)
  do i = 1, n
    ! warning: omp-wrong-reduction
    r = min(r, a(i))
  end do
  g = r
end

subroutine newer(a, n)
  real :: a(n)
  !$omp assume holds(n > 8)
  !$omp unroll partial(4)
  do i = 1, n
    a(i) = 0
  end do
  !$omp end unroll
  !$omp end assume
end
