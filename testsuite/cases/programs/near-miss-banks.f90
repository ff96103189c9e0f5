! NLINK reads the store that the loop writes.

program main
  common /bcs/ iw(1000)
  if (command_argument_count() == 0) stop
! expect: serial
  do i = 1, 1000
    iw(i) = nlink('DATA', i)
  end do
end program
