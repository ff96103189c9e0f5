! flags: -O2
C     One array goes in and out, and each column is a recurrence then.
      PROGRAM INPLAC
      DIMENSION U(80, 60)
      U = RESHAPE([(MOD(I, 7), I = 1, SIZE(U))], SHAPE(U))
      DO 10 N = 78, 80
         CALL SMOOTH(U, U, N, 60)
   10 PRINT *, U
      END

      SUBROUTINE SMOOTH(A, B, N, M)
      DIMENSION A(80, M), B(80, M)
      DO 10 J = 1, M
         DO 10 I = 2, N
   10 A(I, J) = 1 + B(I - 1, J)/2
      END
