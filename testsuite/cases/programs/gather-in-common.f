C     The array that is gathered from has no declared end, and the
C     result lies just behind it; then the result is that array itself.
      PROGRAM GATHER
      PARAMETER (N = 400)
      COMMON /MEM/ X(N), Y(N)
      DIMENSION IX(N)
      DO 10 I = 1, N
         IX(I) = MOD(7*I, N) + 1
   10 X(I) = I
      CALL PULL(N, IX, X, Y)
      PRINT *, Y
      CALL PULL(N, IX, X, X)
      PRINT *, X
      END

      SUBROUTINE PULL(N, IX, X, Y)
      DIMENSION IX(N), X(*), Y(*)
! expect: parallel
      DO 20 I = 1, N
         S = 1
         DO 10 K = MAX(1, I - 2), I
   10    S = S + X(IX(K))/4
   20 Y(I) = S
      END
