! The BOS array, as subroutines declare it. The main program declares
! its true length instead. Fixed or free form.
      INTEGER LMHLEN
      PARAMETER (LMHLEN = 2)
      INTEGER IW
      COMMON /BCS/ IW(1000)
      REAL RW(1000)
      EQUIVALENCE (RW(1),IW(1))
