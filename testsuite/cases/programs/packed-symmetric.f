C     Counters walk a packed triangle along its rows and its columns.
C     Their closed forms show which part of P is touched.
      PROGRAM PACKED
      DOUBLE PRECISION STORE(9000)
      N=40-COMMAND_ARGUMENT_COUNT()
      DO 10 I=1,9000
   10 STORE(I)=1D0/I
      CALL TIMES(STORE,STORE(2001),STORE(4001),N)
      CALL TIMES(STORE,STORE(2001),STORE(N*(N+1)/2),N)
      PRINT *,SUM(STORE),STORE(900),STORE(5000)
      END
      SUBROUTINE TIMES(P,X,Y,N)
      DOUBLE PRECISION P(*),X(N,*),Y(N,*),S
! expect: parallel
      DO 40 I=1,N
        K1=0
        DO 30 J=1,N
          S=0
          DO 10 K=1,J
            K1=K1+1
   10     S=S+P(K1)*X(K,I)
          K2=K1
          DO 20 K=J+1,N
            K2=K2+K-1
   20     S=S+P(K2)*X(K,I)
   30   Y(J,I)=S
   40 CONTINUE
      END
