C     The declared size is smaller than what is used.
      COMMON /W/ A(20),B(200)
      A=1
      B=1
      N=100+COMMAND_ARGUMENT_COUNT()
      CALL S(A,N)
      PRINT *,B(81)
      END
      SUBROUTINE S(X,N)
      COMMON /W/ A(20),B(200)
      REAL X(*)
      DO I=21,N
        B(I-19)=X(I)+1
      ENDDO
      END
