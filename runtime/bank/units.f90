! The bank runtime's transfers on Fortran units. units.h has the contracts.
module kapok_bank_units
  use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_int32_t, c_int64_t
  implicit none
  private
  public :: unit_print, unit_write, unit_read, unit_flush, unit_rewind

  character(*), parameter :: text_format = '(8(1x,z8.8))'

contains

  subroutine unit_print(unit, line, length) bind(c, name='kapok_unit_print')
    integer(c_int32_t), value :: unit, length
    character(kind=c_char), intent(in) :: line(length)
    integer :: status

    write (unit, '(*(a))', iostat=status) line
  end subroutine

  logical function is_open(unit)
    integer(c_int32_t), intent(in) :: unit
    integer :: status

    inquire (unit, opened=is_open, iostat=status)
    if (status /= 0) is_open = .false.
  end function

  logical function is_formatted(unit, text)
    integer(c_int32_t), intent(in) :: unit
    logical(c_bool), intent(in) :: text
    character(11) :: form

    is_formatted = text
    if (.not. is_open(unit)) return
    inquire (unit, form=form)
    is_formatted = form == 'FORMATTED'
  end function

  integer(c_int32_t) function unit_write(unit, text, words, count) result(status) &
      bind(c, name='kapok_unit_write')
    integer(c_int32_t), value :: unit, count
    logical(c_bool), value :: text
    integer(c_int32_t), intent(in) :: words(count)

    if (is_formatted(unit, text)) then
      write (unit, text_format, iostat=status) words
    else
      write (unit, iostat=status) words
    end if
  end function

  integer(c_int32_t) function unit_read(unit, text, words, count) result(status) &
      bind(c, name='kapok_unit_read')
    integer(c_int32_t), value :: unit, count
    logical(c_bool), value :: text
    integer(c_int32_t), intent(inout) :: words(count)
    integer, parameter :: longest_markers = 16
    integer(c_int64_t) :: start, finish

    call ftell(unit, start)
    if (is_formatted(unit, text)) then
      read (unit, text_format, iostat=status) words
    else
      read (unit, iostat=status) words
      call ftell(unit, finish)
      ! A damaged record marker would otherwise skip the rest of the file unnoticed.
      if (status == 0 .and. start >= 0 .and. finish - start > sizeof(words) + longest_markers) &
        status = 1
    end if
    if (status < 0) call meet_end(unit, start, status)
  end function

  ! Step back before the end of the file, so that the next read meets it again. If the read
  ! started beyond the end, the file is cut inside the last record's closing marker.
  subroutine meet_end(unit, start, status)
    integer(c_int32_t), intent(in) :: unit
    integer(c_int64_t), intent(in) :: start
    integer(c_int32_t), intent(inout) :: status
    integer(c_int64_t) :: bytes
    integer :: ignored

    backspace (unit, iostat=ignored)
    inquire (unit, size=bytes)
    if (bytes <= 0 .or. start <= bytes) return
    call fseek(unit, bytes, 0)
    status = 1
  end subroutine

  integer(c_int32_t) function unit_flush(unit) result(status) bind(c, name='kapok_unit_flush')
    integer(c_int32_t), value :: unit

    status = 0
    if (is_open(unit)) flush (unit, iostat=status)
  end function

  integer(c_int32_t) function unit_rewind(unit) result(status) bind(c, name='kapok_unit_rewind')
    integer(c_int32_t), value :: unit

    status = 0
    if (is_open(unit)) rewind (unit, iostat=status)
  end function

end module
