C     A callee clears whole planes through one subscript, and a routine
C     gets one array as both input and output: once safely, once not.
      PROGRAM PLANES
      DOUBLE PRECISION A(5,7,300), B(40,300)
      N=300-COMMAND_ARGUMENT_COUNT()
! expect: parallel
      DO 10 K=1,N
   10   CALL SET(A(1,1,K),35,K)
! expect: serial
      DO 20 K=1,N-1
   20   CALL SET(A(1,1,K),36,-K)
      PRINT *,SUM(A),A(1,1,7)
      CALL SET(B,12000,1)
      CALL FLIP(B,B,40,N)
      CALL SHIFT(B,B,40,N)
      PRINT *,SUM(B),B(3,200)
      END
      SUBROUTINE SET(X,M,K)
      DOUBLE PRECISION X(M)
      DO 10 I=1,M
   10   X(I)=SQRT(DBLE(I))+K
      END
      SUBROUTINE FLIP(X,Y,M,N)
      DOUBLE PRECISION X(M,N),Y(*),W(100)
      DO 20 J=1,N
        DO 10 I=1,M
   10     W(I)=X(I,J)
        DO 20 I=1,M
   20     Y(I+M*(J-1))=W(M+1-I)*J
      END
      SUBROUTINE SHIFT(X,Y,M,N)
      DOUBLE PRECISION X(M,N),Y(*),W(100)
      DO 20 J=2,N
        DO 10 I=1,M
   10     W(I)=X(I,J-1)
        DO 20 I=1,M
   20     Y(I+M*(J-1))=W(M+1-I)/2+J
      END
