! kapok: --min-work=100
! The work is far more than its guess, so the team starts in the middle of the first loop.
program late_team
  implicit none
  integer :: i, k
  real(8) :: w(8), r(400), total
  total = 0
! expect: parallel
  do i = 1, size(r)
    do k = 1, size(w)
      w(k) = i + k
    end do
    do while (w(1) < 5d4)
      w(1) = w(1) + sqrt(w(2))/20
    end do
    r(i) = w(1) + w(8)
    total = total + r(i)
  end do
  print *, r, w, total
end program
