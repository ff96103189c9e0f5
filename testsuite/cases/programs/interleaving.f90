! Iterations of a loop round a floating sum run in step, in groups with a remainder.
module sums
  implicit none
contains
  ! Counters and jumps that all iterations share, a work array, and a maximum.
  subroutine packed(f, v, n, first, m, out, most)
    integer :: n, first, m, i, j, k, kk, k2, ij
    real(8) :: f(*), v(n, *), out(*), most, w(n), s
    ij = 0
    most = -1
! expect: parallel
    do i = first, n
      kk = 0
      do 30 j = 1, n
        s = 0
        do 10 k = 1, j
          kk = kk + 1
10      s = s + f(kk)*v(k, i)
        if (j == n) goto 30
        k2 = kk
        do k = j + 1, n
          k2 = k2 + k - 1
          s = s + f(k2)*v(k, i)
        end do
30    w(j) = s
      do j = 1, m
        ij = ij + 1
        s = 0
        do k = 1, n
          s = s + w(k)*v(k, j)
        end do
        if (most < abs(s)) most = abs(s)
        out(ij) = s
      end do
    end do
    print *, i, ij
  end subroutine

  ! Only the inner loop's iterations take the same course.
  subroutine triangle(c, n, m, p)
    integer :: n, m, i, j, k, l
    real(8) :: c(n, *), p(*), s
    l = 0
! expect: parallel
    do i = 1, n
      do j = 1, i
        l = l + 1
        s = 0
        do k = 1, m
          s = s + c(i, k)*c(j, k)
        end do
        p(l) = s
      end do
      p(l) = p(l) + j
    end do
  end subroutine

  ! The inner loop feeds itself, so its iterations must not run in step.
  subroutine triangle_fed(c, n, m, p)
    integer :: n, m, i, j, k, l
    real(8) :: c(n, *), p(*), s, t
    l = 0
! expect: parallel
    do i = 1, n
      t = 1
      do j = 1, i
        l = l + 1
        s = t
        do k = 1, m
          s = s + c(i, k)*c(j, k)
        end do
        t = s/3
        p(l) = s
      end do
    end do
  end subroutine

  ! Branches, exits and loops that differ between iterations; last values; the sign of a zero.
  subroutine uneven(c, n, m, r, top, hits, s)
    integer :: n, m, i, k, hits
    real(8) :: c(n, *), r(*), top, s, t
    hits = 0
    top = -1
! expect: parallel
    do i = n, 1, -2
      t = 0
      search: do k = 1, i
        if (c(k, 1) > c(i, 2)) exit search
        if (k == 2) goto 40
        t = t*0.5d0 + c(k, 3)
40    end do search
      s = t + k
      chain: do k = 1, m
        if (k == 3) cycle chain
        s = s*0.25d0 + c(i, k)
        if (s > 0.7d0) hits = hits + 1
      end do chain
      t = sign(0d0, c(i, 4) - 0.5d0)
      if (t > top) top = t
      r(i) = s + k
    end do
  end subroutine

  ! A jump that only some iterations take passes the sum by.
  subroutine skipping(c, n, m, r)
    integer :: n, m, i, k
    real(8) :: c(n, *), r(*), s
! expect: parallel
    do 50 i = 1, n
      if (c(i, 1) > 0.5d0) goto 50
      s = 0
      do k = 1, m
        s = s + c(i, k)
      end do
      r(i) = s
50  continue
  end subroutine
end module

program interleaving
  use sums
  implicit none
  integer :: n, i, hits
  real(8) :: f(6000), v(12000), out(12000), most, s
  f = [(modulo(i*0.618d0, 1d0), i = 1, size(f))]
  v = [(modulo(i*0.414d0, 1d0), i = 1, size(v))]
  do n = 5, 105, 25
    out = 0
    call packed(f, v, n, 3, n/2, out, most)
    print *, most, digest(out)
    call triangle(v, n, 13, out)
    print *, digest(out)
    call triangle_fed(v, n, 13, out)
    print *, digest(out)
    call uneven(v, n, 14, out, most, hits, s)
    print *, most, hits, s, digest(out)
    call skipping(v, n, 14, out)
    print *, digest(out)
  end do
contains
  integer(8) function digest(x)
    real(8) :: x(:)
    integer :: k
    digest = 0
    do k = 1, size(x)
      digest = ieor(ishftc(digest, 7), transfer(x(k), digest))
    end do
  end function
end program
