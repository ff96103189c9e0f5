C     The declared size is smaller than what is used.
      COMMON X(50000)
      X=1
      CALL S(X(3001))
      PRINT *,SUM(X)
      END
      SUBROUTINE S(Y)
      COMMON X(1000)
      REAL Y(100)
      DO I=1,100
        Y(I)=X(2999+I+INT(0.1*SIN(1.*I)))+1
      ENDDO
      END
