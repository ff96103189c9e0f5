C     Reads the number of the directive to make false; 0 keeps all true.
      PROGRAM TRUST
      REAL A(200), W(4)
      INTEGER IX(50), JX(50)
      READ (*,*) K
      DO 5 I = 1, 50
        IX(I) = 51 - I
        JX(I) = 2
    5 CONTINUE
      A = 1
      W = 0
      M = 50
      IF (K .EQ. 1) M = 7
      IF (K .EQ. 2) IX(9) = IX(4)
      IF (K .EQ. 3) JX(6) = 3
      IF (K .EQ. 4) IX(3) = 60
      IF (K .EQ. 5) IX(3) = IX(1)
      IF (K .EQ. 5) CALL PERM(A, IX, 50)
      DO 7 I = 1, 2
        CALL WORK(A, W, IX, JX, 50, M)
    7 CONTINUE
      CALL PERM(A, IX, 50)
      PRINT *, SUM(A)
      END
      SUBROUTINE WORK(A, W, IX, JX, N, M)
      REAL A(*), W(4)
      INTEGER IX(*), JX(*)
      DO 10 I = 1, N
CSRD$ASSERT M .GE. N
   10 A(I) = A(I+M) + 1
      IF (N .GT. 0) GO TO 15
CSRD$PARALLEL
   15 DO 20 I = 1, N
        IF (A(I+100) .GT. 0) A(IX(I)) = I
   20 CONTINUE
      DO 30 I = 1, N
CSRD$PRIVATE W
        W(JX(I)) = I
        A(I) = A(I) + W(2)
   30 CONTINUE
      DO 40 I = 1, N
CSRD$INRANGE J(1, N)
        J = IX(I)
        A(I+100) = J
   40 CONTINUE
      END
      SUBROUTINE PERM(A, IX, N)
      REAL A(*)
      INTEGER IX(*)
C*$* ASSERT PERMUTATION (IX)
      DO 10 I = 1, N
        A(IX(I)) = 2*I
   10 CONTINUE
      END
