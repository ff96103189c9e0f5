! Heat flow in a plate whose conductivity rises with its temperature.
module plate
  implicit none
  integer, parameter :: dp = kind(1d0)
contains

  ! The temperatures of column J after one step of time.
  subroutine advance_column(n, j, old, new)
    integer, intent(in) :: n, j
    real(dp), intent(in) :: old(0:n+1, 0:n+1)
    real(dp), intent(inout) :: new(0:n+1, 0:n+1)
    real(dp) :: flow
    integer :: i

    do i = 1, n
      flow = flux(old(i-1, j), old(i, j)) + flux(old(i+1, j), old(i, j)) &
           + flux(old(i, j-1), old(i, j)) + flux(old(i, j+1), old(i, j))
      new(i, j) = old(i, j) + 0.2_dp * flow
    end do
  end subroutine

  real(dp) function flux(from, to)
    real(dp), intent(in) :: from, to

    flux = sqrt((from + to) / 2000) * (from - to)
  end function

end module
