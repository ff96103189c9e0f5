C     The declared size is smaller than what is used.
      REAL W(5000),A(100)
      W=1
      CALL FILL(W,A,300+COMMAND_ARGUMENT_COUNT())
      PRINT *,SUM(A)
      END
      SUBROUTINE FILL(W,A,N)
      REAL W(100),A(100)
      DO I=1,100
        DO J=2,N
          W(J)=W(J-1)*0.5+I
        ENDDO
        IF (A(I).NE.-7) A(I)=W(N)+W(N+1)
      ENDDO
      END
