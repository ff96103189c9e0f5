! Draws the owner of every eighth element of U, and counts elements that other loops give to another
! thread. MOD returns the number of the thread.
program owners
  implicit none
  integer, parameter :: n = 32, m = 32
  real(8) :: u(n, m), again(n, m), t(20, n, m), inner(16, 8), edge(m), x(n, m)
  integer :: i, j
!CMF$ LAYOUT U(AXES)
!CMF$ LAYOUT T(:SERIAL, AXES)
!CMF$ ALIGN AGAIN(I, J) WITH U(I, J)
!CMF$ ALIGN INNER(I, J) WITH U(I + 10, J + 13)
!CMF$ ALIGN EDGE(J) WITH U(30, J)
  call random_number(x)
  u = mod(x, 3d0)
  do j = 1, m, 8
    print '(4i1)', int(u(1:n:8, j))
  end do
  again = -1
  where (x >= 0) again(n:1:-1, :) = 0
  again(3:, :m - 1) = mod(cshift(x(3:, 2:), 1, 2), 3d0)
  print '(a,i0)', 'section ', count(again(3:, :m - 1) /= u(3:, :m - 1))
  forall (i=1:n, j=1:m:3) again(i, j) = mod(x(j, i), 3d0)
  print '(a,i0)', 'forall ', count(again(:, ::3) /= u(:, ::3))
  inner = mod(x(:16, :8), 3d0)
  print '(a,i0)', 'offset ', count(inner /= u(11:26, 14:21))
  edge = mod(x(1, :), 3d0)
  print '(a,i0)', 'edge ', count(edge /= u(30, :))
  t = mod(spread(x, 1, 20), 3d0)
  print '(a,i0)', 'serial ', count(t /= spread(u, 1, 20))
  do j = 5, m
    do i = 1, n
      again(i, j) = mod(x(i, j), 3d0)
    end do
  end do
  print '(a,i0)', 'loop ', count(again(:, 5:) /= u(:, 5:))
end program
