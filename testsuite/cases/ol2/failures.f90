! Each case is wrong in a way that shows only when it runs.
program failures
  implicit none
  double precision :: a(4, 4), x(4)
  double precision, allocatable :: absent(:)
  character(8) :: argument
  integer :: two, i
  real :: s

  call get_command_argument(1, argument)
  two = 1 + command_argument_count()
  a = 0
  !OL2$ BEGIN
  LET A BE A MATRIX OF ORDER (2*TWO), X BE A VECTOR OF ORDER (2*TWO);
  LET L BE A LOWER TRIANGULAR MATRIX OF ORDER (2*TWO);
  PARTITION A AFTER ROWS 1, TWO AND AFTER COLUMNS TWO, 3;
  PARTITION L, X AFTER ROW TWO;
  FOR I = 1, ..., ASKED(1); SET E = A<3,4> LOWER TRIANGULAR; END;
  FOR I = 1, ..., ASKED(2); SET E = L<1,TWO>; END;
  FOR I = 1, ..., ASKED(3); SET E = A<1,1><1>; END;
  SET OLD = X<1>;
  FOR I = 1, ..., ASKED(4); PARTITION X AFTER ROW TWO; X<1> = 0; OLD = 0; END;
  FOR I = 1, ..., ASKED(5); X = X + X<1>; END;
  FOR I = 1, ..., ASKED(6); X = A<3,1> * X; END;
  FOR I = 1, ..., ASKED(7); X = X'; END;
  FOR I = 1, ..., ASKED(8); S = (X, A); END;
  FOR I = 1, ..., ASKED(9); X = X / X<1>; END;
  FOR I = 1, ..., ASKED(10); SET E = A<3,1> SCALAR; END;
  FOR I = 1, ..., ASKED(11); SET E = A<3,2> ROW VECTOR; END;
  FOR I = 1, ..., ASKED(12); SET E = A<1,1> COLUMN VECTOR; END;
  FOR I = 1, ..., ASKED(13); LET X BE A VECTOR OF ORDER (3*TWO); END;
  FOR I = 1, ..., ASKED(14); LET ABSENT BE A VECTOR OF ORDER (TWO); END;
  FOR I = 1, ..., ASKED(15); INTERCHANGE ROWS 1 AND 3*TWO OF A; END;
  FOR I = 1, ..., ASKED(16); L(1,TWO) = 1; END;
  FOR I = 1, ..., ASKED(17); S = E; END;
  FOR I = 1, ..., ASKED(18); PARTITION L<TWO,TWO> AFTER ROW 1 AND COLUMN 1; END;
  FOR I = 1, ..., ASKED(19); SET E = L; LET L BE A MATRIX OF ORDER (1); E = 0; END;
  FOR I = TWO, TWO + 1 - ASKED(20), ..., 0; END;
  ON ZERODIVIDE GO TO NOWHERE;
  FOR I = 1, ..., ASKED(21); X = X / A(1,1); END;
  !OL2$ END
contains
  integer function asked(case)
    integer, intent(in) :: case
    read (argument, *) asked
    asked = merge(1, 0, asked == case)
  end function
end program
