! Orders of a nest that its dependences or temporaries forbid.

subroutine tiles(a, b, n)
  real(8) a(0:n + 1, 0:n + 1), b(0:n + 1, 0:n + 1), t
! without time-tiles: T would have to outlast a tile
  do k = 1, 9
    do j = 1, n
      t = a(0, j)
      do i = 1, n
        a(i, j) = t*(a(i - 1, j) + a(i, j - 1))
        t = a(i, j)
      end do
    end do
  end do
! without skewed-lanes: two sweeps have no common diagonal
  do k = 1, 9
    do j = 1, n
      do i = 1, n
        a(i, j) = a(i - 1, j) + b(i, j)
      end do
    end do
    do j = 1, n
      do i = 1, n
        b(i, j) = b(i - 1, j) + a(i, j + 1)
      end do
    end do
  end do
! without time-tiles: the distance grows with N
  do k = 1, 9
    do j = 1, n
      do i = 1, n
        a(i, j) = a(i - 1, j) + a(i, j - 1) + a(i, n)
      end do
    end do
  end do
end subroutine
