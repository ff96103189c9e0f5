! An error branch may hold conditions and loops, as long as it cannot get round its STOP.
module checks
  implicit none
  logical :: root = .true.
contains
  subroutine fail(text)
    character(*) :: text
    if (root) print *, text
    stop 3
  end subroutine

  subroutine lenient(a, b, n)
    integer :: n, i
    real(8) :: a(3, n), b(n)
! expect: serial
    do i = 1, n
      if (a(1, i) < 0) then
        print *, 'negative at', i
        if (root) cycle
        call fail('lenient')
      end if
      b(i) = sqrt(a(1, i))
    end do
  end subroutine

  subroutine strict(a, b, n)
    integer :: n, i, k
    real(8) :: a(3, n), b(n)
! expect: parallel
    do i = 1, n
      if (a(1, i) < 0) then
        if (root) write (*, *) 'negative at', i
        do k = 1, 3
          if (a(k, i) > 2) print *, k, a(k, i)
        end do
        call fail('strict')
      end if
      b(i) = sqrt(a(1, i))
    end do
  end subroutine
end module

program error_branch_constructs
  use checks
  real(8) :: a(3, 900), b(900)
  a = reshape([(i, i = 1, size(a))], shape(a))
  call strict(a, b, 900)
  a(1, [400, 460, 880]) = -1
  call lenient(a, b, 900)
  print *, sum(b)
  call strict(a, b, 900)
end program
