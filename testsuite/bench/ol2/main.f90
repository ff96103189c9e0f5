! Times one way of factoring a positive definite matrix of order 1500, and checks the factor.
program time_cholesky
  implicit none
  integer, parameter :: n = 1500
  double precision, allocatable :: given(:, :), a(:, :), packed(:)
  character(20) :: method
  integer(8) :: start, finish, rate, best, total
  integer :: i, j, info

  call get_command_argument(1, method)
  if (method == 'steps') call time_steps(n)
  given = reshape([((1d0 / (1 + abs(i - j)), i = 1, n), j = 1, n)], [n, n])
  allocate (a(n, n), packed(n * (n + 1) / 2))
  best = huge(best)
  total = 0
  do
    a(:, :) = given
    packed(:) = [(given(1:i, i), i = 1, n)]
    call system_clock(start, rate)
    select case (method)
    case ('loops-packed')
      call loops_packed(n, packed)
    case ('ol2-packed')
      call ol2_packed(n, packed)
    case ('loops-square')
      call loops_square(n, a)
    case ('ol2-square')
      call ol2_square(n, a)
    case ('ol2-blocked')
      call factor(n, a)
    case ('dpotrf')
      call dpotrf('L', n, a, n, info)
    end select
    call system_clock(finish)
    best = min(best, finish - start)
    total = total + finish - start
    if (total > rate / 2) exit
  end do
  if (index(method, 'packed') > 0) a(n, :) = packed(size(packed) - n + 1:)
  if (.not. abs(sum(a(n, :)**2) - 1) < 1d-12) error stop 'the factor is wrong'
  print '(a, f8.1, a)', method, 1d3 * dble(best) / dble(rate), ' ms'
end program
