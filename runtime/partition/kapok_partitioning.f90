! The Fortran interface to dynamic partitioning. See kapok-partition(3).
! Integers may be of either kind and elements of any type, so the caller's default kinds are free.
module kapok_partitioning
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: kapok_create, kapok_bind, kapok_overlay, kapok_move_overlay, kapok_free
  public :: kapok_partition, kapok_divide, kapok_count_blocks, kapok_block, kapok_part
  public :: kapok_describe, kapok_element, kapok_get, kapok_put, kapok_message, operator(==)

  integer(c_int), parameter, public :: kapok_partition_ok = 0, kapok_partition_invalid = 1, &
    kapok_partition_no_memory = 2, kapok_partition_too_large = 3, kapok_partition_too_small = 4, &
    kapok_partition_stale = 5, kapok_partition_wrong_shape = 6, &
    kapok_partition_not_partitioned = 7, kapok_partition_no_block = 8, &
    kapok_partition_no_element = 9

  type, bind(c), public :: kapok_shape
    integer(c_int) :: code
  end type
  type(kapok_shape), parameter, public :: kapok_rectangular = kapok_shape(0), &
    kapok_lower = kapok_shape(1), kapok_upper = kapok_shape(2), &
    kapok_strictly_lower = kapok_shape(3), kapok_strictly_upper = kapok_shape(4), &
    kapok_tridiagonal = kapok_shape(5), kapok_diagonal = kapok_shape(6), &
    kapok_vector = kapok_shape(7)

  type, public :: kapok_axis
    integer(c_int) :: code
  end type
  type(kapok_axis), parameter, public :: kapok_rows = kapok_axis(0), kapok_columns = kapok_axis(1)

  type, bind(c), public :: kapok_array
    private
    type(c_ptr) :: control = c_null_ptr
    integer(c_int64_t) :: generation = 0
  end type

  type, bind(c), public :: kapok_view
    type(c_ptr) :: base
    integer(c_int64_t) :: element_size, rows, columns, origin, row_step, row_growth, column_step
    integer(c_int64_t) :: rows_above, columns_before
    type(kapok_shape) :: shape
  end type

  ! A list of lines as 64-bit integers. A short one needs no allocation.
  type :: line_list
    integer(c_int64_t) :: few(32)
    integer(c_int64_t), allocatable :: many(:)
    integer(c_size_t) :: count
    type(c_ptr) :: address
  end type

  interface operator(==)
    module procedure same_shape
  end interface

  abstract interface
    integer(c_int) function derive_array(array, overlay) bind(c)
      import
      type(kapok_array), value :: array
      type(kapok_array), intent(inout) :: overlay
    end function

    integer(c_int) function copy_element(array, row, column, value) bind(c)
      import
      type(kapok_array), value :: array
      integer(c_int64_t), value :: row, column
      type(*) :: value(..)
    end function
  end interface

  procedure(derive_array), bind(c, name='kapok_array_overlay') :: kapok_overlay
  procedure(derive_array), bind(c, name='kapok_array_move_overlay') :: kapok_move_overlay
  procedure(copy_element), bind(c, name='kapok_array_get') :: c_get
  procedure(copy_element), bind(c, name='kapok_array_put') :: c_put

  interface
    integer(c_int) function kapok_free(array) bind(c, name='kapok_array_free')
      import
      type(kapok_array), intent(inout) :: array
    end function

    integer(c_int) function kapok_describe(array, view) bind(c, name='kapok_array_view')
      import
      type(kapok_array), value :: array
      type(kapok_view), intent(inout) :: view
    end function

    integer(c_int) function kapok_count_blocks(array, down, across) &
        bind(c, name='kapok_array_count_blocks')
      import
      type(kapok_array), value :: array
      integer(c_int64_t), intent(inout) :: down, across
    end function

    integer(c_int) function c_create(array, shape, rows, columns, element_size) &
        bind(c, name='kapok_array_create')
      import
      type(kapok_array) :: array
      integer(c_int), value :: shape
      integer(c_int64_t), value :: rows, columns
      integer(c_size_t), value :: element_size
    end function

    integer(c_int) function c_bind(array, shape, rows, columns, elements) &
        bind(c, name='kapok_array_over_fortran')
      import
      type(kapok_array) :: array
      integer(c_int), value :: shape
      integer(c_int64_t), value :: rows, columns
      type(*), target :: elements(..)
    end function

    integer(c_int) function c_partition(array, after_rows, row_lines, after_columns, column_lines) &
        bind(c, name='kapok_array_partition')
      import
      type(kapok_array), value :: array
      type(c_ptr), value :: after_rows, after_columns
      integer(c_size_t), value :: row_lines, column_lines
    end function

    integer(c_int) function c_divide(array, axis, pieces) bind(c, name='kapok_array_divide')
      import
      type(kapok_array), value :: array
      integer(c_int), value :: axis, pieces
    end function

    integer(c_int) function c_block(array, row, column, block) bind(c, name='kapok_array_block')
      import
      type(kapok_array), value :: array
      integer(c_int64_t), value :: row, column
      type(kapok_array) :: block
    end function

    integer(c_int) function c_part(array, shape, part) bind(c, name='kapok_array_part')
      import
      type(kapok_array), value :: array
      integer(c_int), value :: shape
      type(kapok_array) :: part
    end function

    integer(c_int) function c_element(array, row, column, element) &
        bind(c, name='kapok_array_element')
      import
      type(kapok_array), value :: array
      integer(c_int64_t), value :: row, column
      type(c_ptr) :: element
    end function

    type(c_ptr) function c_message(status) bind(c, name='kapok_partition_message')
      import
      integer(c_int), value :: status
    end function

    integer(c_size_t) function c_length(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  elemental logical function same_shape(left, right)
    type(kapok_shape), intent(in) :: left, right
    same_shape = left%code == right%code
  end function

  ! Anything but an integer becomes -1, which every caller's C function refuses.
  pure integer(c_int64_t) function wide(number)
    class(*), intent(in) :: number
    select type (number)
    type is (integer(c_int32_t))
      wide = number
    type is (integer(c_int64_t))
      wide = number
    class default
      wide = -1
    end select
  end function

  integer(c_int) function narrow(number)
    class(*), intent(in) :: number
    narrow = -1
    if (wide(number) >= 0 .and. wide(number) <= huge(narrow)) narrow = int(wide(number), c_int)
  end function

  integer(c_int) function kapok_create(array, shape, rows, columns, mold)
    type(kapok_array), intent(inout) :: array
    type(kapok_shape), intent(in) :: shape
    class(*), intent(in) :: rows, columns, mold
    kapok_create = c_create(array, shape%code, wide(rows), wide(columns), &
                            storage_size(mold, c_size_t) / 8)
  end function

  integer(c_int) function kapok_bind(array, shape, rows, columns, elements)
    type(kapok_array), intent(inout) :: array
    type(kapok_shape), intent(in) :: shape
    class(*), intent(in) :: rows, columns
    type(*), target :: elements(..)
    kapok_bind = c_bind(array, shape%code, wide(rows), wide(columns), elements)
  end function

  integer(c_int) function widen_lines(list, lines) result(status)
    type(line_list), target, intent(inout) :: list
    class(*), intent(in), optional :: lines(:)
    integer(c_int64_t), pointer :: copy(:)

    status = kapok_partition_ok
    list%count = 0
    list%address = c_null_ptr
    if (.not. present(lines)) return
    list%count = size(lines, kind=c_size_t)
    copy => list%few
    if (list%count > size(list%few)) then
      allocate (list%many(list%count), stat=status)
      if (status /= 0) status = kapok_partition_no_memory
      if (status /= 0) return
      copy => list%many
    end if
    list%address = c_loc(copy(1))
    select type (lines)
    type is (integer(c_int32_t))
      copy(:list%count) = lines
    type is (integer(c_int64_t))
      copy(:list%count) = lines
    class default
      status = kapok_partition_invalid
    end select
  end function

  integer(c_int) function kapok_partition(array, rows, columns) result(status)
    type(kapok_array), intent(in) :: array
    class(*), intent(in), optional :: rows(:), columns(:)
    type(line_list), target :: down, across

    status = widen_lines(down, rows)
    if (status == kapok_partition_ok) status = widen_lines(across, columns)
    if (status == kapok_partition_ok) &
      status = c_partition(array, down%address, down%count, across%address, across%count)
  end function

  integer(c_int) function kapok_divide(array, axis, pieces)
    type(kapok_array), intent(in) :: array
    type(kapok_axis), intent(in) :: axis
    class(*), intent(in) :: pieces
    kapok_divide = c_divide(array, axis%code, narrow(pieces))
  end function

  integer(c_int) function kapok_block(array, row, column, block)
    type(kapok_array), value :: array
    class(*), intent(in) :: row, column
    type(kapok_array), intent(inout) :: block
    kapok_block = c_block(array, wide(row), wide(column), block)
  end function

  integer(c_int) function kapok_part(array, shape, part)
    type(kapok_array), value :: array
    type(kapok_shape), intent(in) :: shape
    type(kapok_array), intent(inout) :: part
    kapok_part = c_part(array, shape%code, part)
  end function

  integer(c_int) function kapok_element(array, row, column, element)
    type(kapok_array), intent(in) :: array
    class(*), intent(in) :: row, column
    type(c_ptr), intent(inout) :: element
    kapok_element = c_element(array, wide(row), wide(column), element)
  end function

  integer(c_int) function kapok_get(array, row, column, value)
    type(kapok_array), intent(in) :: array
    class(*), intent(in) :: row, column
    type(*), intent(inout) :: value(..)
    kapok_get = c_get(array, wide(row), wide(column), value)
  end function

  integer(c_int) function kapok_put(array, row, column, value)
    type(kapok_array), intent(in) :: array
    class(*), intent(in) :: row, column
    type(*), intent(in) :: value(..)
    kapok_put = c_put(array, wide(row), wide(column), value)
  end function

  function kapok_message(status) result(message)
    class(*), intent(in) :: status
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    type(c_ptr) :: text

    text = c_message(narrow(status))
    call c_f_pointer(text, letters, [c_length(text)])
    message = transfer(letters, repeat(' ', size(letters)))
  end function
end module
