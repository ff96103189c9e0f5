! Every procedure of the module, with default kinds throughout.
program use_module
  use kapok_partitioning
  use iso_c_binding
  implicit none
  type(kapok_array) :: a, b, c, overlay
  type(kapok_view) :: view
  type(c_ptr) :: address
  real, target :: packed(120), grid(9, 8)
  real, pointer :: element
  real :: value
  complex :: z
  integer :: i
  integer(c_int64_t) :: down, across

  packed = [(i, i = 1, 120)]
  call check(kapok_bind(a, kapok_lower, 15, 15_c_int64_t, packed))
  call check(kapok_partition(a, rows=[8, 7]))
  call check(kapok_block(a, 3, 1, b))
  call check(kapok_partition(b, [2], [2_c_int64_t]))
  call check(kapok_block(b, 2, 2, b))
  call check(kapok_part(b, kapok_diagonal, c))
  call check(kapok_describe(c, view))
  call check(kapok_get(c, 2, 2, value))
  print '(3(i0,1x),l1)', view%origin / view%element_size + 1, view%rows, nint(value), &
    view%shape == kapok_diagonal
  call check(kapok_overlay(c, overlay))
  call check(kapok_partition(a, columns=[(i, i = 1, 40)]))
  call check(kapok_count_blocks(a, down, across))
  call check(kapok_get(overlay, 1, 1, value))
  print '(3(i0,1x),a)', down, across, nint(value), kapok_message(kapok_get(c, 1, 1, value))
  call check(kapok_free(a))

  grid = 0
  call check(kapok_bind(a, kapok_rectangular, 4, 4, grid(1::2, 8:1:-1)))
  call check(kapok_divide(a, kapok_columns, 2))
  call check(kapok_block(a, 2, 0, b))
  call check(kapok_move_overlay(b, overlay))
  call check(kapok_put(overlay, 3, 1, 7.0))
  call check(kapok_element(b, 3, 1, address))
  call c_f_pointer(address, element)
  print '(i0,1x,l1)', nint(grid(5, 6)), associated(element, grid(5, 6))
  call check(kapok_free(overlay))
  call check(kapok_free(a))

  call check(kapok_create(a, kapok_tridiagonal, 5, 5, z))
  call check(kapok_put(a, 4, 5, (1.0, 2.0)))
  call check(kapok_get(a, 4, 5, z))
  print '(i0)', nint(aimag(z))
  print '(a)', kapok_message(kapok_get(a, 4, 5, value)), kapok_message(kapok_get(a, 1, 3, z)), &
    kapok_message(kapok_partition(a, [1.5])), kapok_message(kapok_bind(b, kapok_upper, 9, 9, grid))
  call check(kapok_free(a))
contains
  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= kapok_partition_ok) print '(a)', kapok_message(status)
  end subroutine
end program
