! flags: -O2
C     One array goes in and out, and each column is a recurrence then.
      PROGRAM INPLAC
      DIMENSION U(80, 60)
      U = RESHAPE([(MOD(I, 7), I = 1, SIZE(U))], SHAPE(U))
      DO 10 N = 58, 60
         CALL SMOOTH(U, U, N)
   10 PRINT *, U
      END

      SUBROUTINE SMOOTH(A, B, M)
      DIMENSION A(80, M), B(80, M)
      DO 10 J = 1, M
         DO 10 I = 2, 80
   10 A(I, J) = 1 + B(I - 1, J)/2
      END
