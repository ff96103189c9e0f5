! Does what its first argument names; the second is a file.
program actions
  implicit none
  integer :: iw, work, other
  common /bcs/ iw(2000)
  common /indices/ work, other
  integer, external :: nbank, nlink, nprnt, namind, intcha
  character(4), external :: nlist, chaint
  character(200) :: action, file
  integer :: k, i

  call get_command_argument(1, action)
  call get_command_argument(2, file)
  if (action /= 'uninitialised') call bos(iw, 2000)
  work = 0
  k = nbank('HITS', 3, 5)
  select case (action)
  case ('write', 'read', 'damage')
    open (10, file=file, form='unformatted')
  case ('write-text')
    call bunit(10, 'TEXT', 7)
  case ('read-text')
    open (10, file=file)
  case ('negative')
    k = nbank('HITS', 1, -1)
  case ('names')
    do i = 1, 100
      k = namind(chaint(i))
    end do
  case ('operation')
    call blist(iw, 'X+', 'HITS')
  case ('copy', 'dead', 'work-overrun')
    call wbank(iw, other, 3)
    call wbank(iw, work, 3)
    iw(other - 3) = intcha('WSRT')
    if (action == 'copy') call wdrop(iw, (other))
    if (action == 'dead') other = 0
    if (action == 'work-overrun') iw(work + 7) = 9
    k = nlink('HITS', 3)
  case ('garbage')
    work = 17
    call wbank(iw, work, 3)
  case ('inside')
    call wbank(iw, iw(k + 1), 3)
  case ('overrun', 'compact')
    i = nbank('TRAK', 8, 1)
    iw(k + 6) = 0
    if (action == 'compact') call bgarb(iw)
    k = nlink('HITS', 3)
  case ('zero')
    iw(nlink('NONE', 0) + 15) = 1
    k = nlink('HITS', 3)
  case ('print')
    call print_banks
  end select
  if (action(:5) == 'write') call write_events
  if (action(:4) == 'read') call read_events
  if (action == 'damage') call read_damaged

contains

  subroutine print_banks
    call bkfmt('HITS', 'I,(')
    call bkfmt('HITS', 'i, (f,a)')
    iw(k + 1:k + 5) = [7, transfer(1.5, 0), intcha('abcd'), transfer(-2e10, 0), 0]
    iw(7:8) = [1, 2]
    do i = 1, 2
      k = nbank('HUGE', 0, 5000)
      k = nprnt('HITS', 3)
      call bprnt(iw, 'HITSNONE')
    end do
    call bosta
  end subroutine

  subroutine write_events
    call bkfmt('CONS', 'B16')
    iw(nbank('CONS', 0, 1) + 1) = 42
    call blist(iw, 'C+', 'CONS')
    do i = 1, 2
      iw(nbank('EVEH', 0, 1) + 1) = i
      iw(nbank('HITS', 3, 9) + 9) = 100 * i
      call blist(iw, 'E+', 'EVEHHITSNONE')
      call bevwr(iw, 10)
    end do
    call bwrite(iw, 10, '0')
    if (nlink('CONS', 0) == 0 .or. nlink('EVEH', 0) /= 0) stop 1
  end subroutine

  subroutine read_events
    logical :: event
    do
      call bevrd(iw, 10, event, *8, *9)
      print '(l1, 4(1x, a), 1x, i0)', event, nlist(iw, 1, 'C'), nlist(iw, 1, 'E'), &
        nlist(iw, 2, 'E'), nlist(iw, 3, 'E'), iw(nlink('HITS', 3) + iw(nlink('HITS', 3)))
    end do
8   stop 1
9   call brwnd(10)
    call bread(iw, 10, 'T', *8, *8)
    call bktow(iw, nlist(iw, 1, 'T'), 0, iw, work, *8)
    print '(i0, 1x, i0)', iw(work), sum(iw(work + 1:work + 2))
    k = nbank('FILL', 0, iw(16) - iw(15) - 4)
    k = nbank('HITS', 3, 1)
    call bgarb(iw)
    k = nbank('FILL', 1, iw(16) - iw(15) - 4)
    call bread(iw, 10, 'T', *7, *8)
    stop 2
7   print '(i0, 1x, a)', iw(nlink('HITS', 3)), nlist(iw, 1, 'T')
  end subroutine

  ! Cut the file at every byte, then change every byte. No record may come out wrong, a refused
  ! one must change nothing, and reading must reach the end.
  subroutine read_damaged
    character(:), allocatable :: bytes
    integer :: size, clean_cuts, unnoticed
    inquire (10, size=size)
    close (10)
    allocate (character(size) :: bytes)
    open (10, file=file, access='stream')
    read (10) bytes
    close (10)
    iw(6:7) = 0
    clean_cuts = 0
    unnoticed = 0
    do i = 1, size
      if (records_before_fault(bytes(:i - 1)) < 0) clean_cuts = clean_cuts + 1
      k = records_before_fault(bytes(:i - 1)//char(ieor(ichar(bytes(i:i)), 16))//bytes(i + 1:))
      if (k < 0 .and. k /= -4) stop 3
      if (k < 0) unnoticed = unnoticed + 1
    end do
    print '(i0, 1x, i0)', clean_cuts, unnoticed
  end subroutine

  ! If there is no fault, -1 minus the number of records.
  integer function records_before_fault(bytes) result(records)
    character(*), intent(in) :: bytes
    integer :: before(2000), attempt, good
    open (10, file='damaged', access='stream', status='replace')
    write (10) bytes
    close (10)
    open (10, file='damaged', form='unformatted')
    records = -1
    good = 0
    do attempt = 1, 200
      before = iw
      call bread(iw, 10, 'R', *8, *9)
      good = good + 1
      if (nlist(iw, 1, 'R') == 'CONS') then
        if (iw(nlink('CONS', 0) + 1) /= 42) stop 4
      else if (iw(nlink('HITS', 3) + 9) /= 100 * iw(nlink('EVEH', 0) + 1)) then
        stop 5
      end if
      cycle
8     if (any(iw /= before)) stop 6
      if (records < 0) records = good
    end do
    stop 7
9   if (records < 0) records = -1 - good
    close (10)
  end function

end program
