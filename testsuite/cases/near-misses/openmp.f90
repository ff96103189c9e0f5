! A loop that the program shares among threads itself.
! flags: -fopenmp

subroutine shared_already(a, n)
  real a(n, n)
!$omp parallel do
  do j = 1, n
! serial: it lies in a team
    do i = 1, n
      a(i, j) = 0
    end do
  end do
end subroutine
