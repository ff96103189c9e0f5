! Each call counts into one row. A merge over the whole table would undo the other threads' counts.
module rows
  implicit none
contains
  subroutine tally(table, row, keys)
    integer :: table(:, :), row, keys(:), k
! expect: parallel
    do k = 1, size(keys)
      table(row, keys(k)) = table(row, keys(k)) + k
      table(row, 1) = table(row, 1) + 1
    end do
  end subroutine
end module

program nested_array_reduction
  use rows
  implicit none
  integer :: table(64, 500), keys(40), i, pass
  keys = [(1 + mod(i*i, 500), i = 1, size(keys))]
  table = 0
  do pass = 1, 3
! expect: parallel
    do i = 1, size(table, 1)
      call tally(table, i, keys)
    end do
    print *, sum(table)
  end do
end program
