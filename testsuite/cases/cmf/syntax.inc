      INTEGER N
      PARAMETER (N = 3)
      INCLUDE 'table.inc'
