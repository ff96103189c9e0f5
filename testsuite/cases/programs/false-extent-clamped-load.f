C     The declared size is smaller than what is used.
      COMMON /BCS/ IW(50000)
      IW=7
      K=20000
      IW(K+1)=0
      CALL ROWS(K)
      END
      SUBROUTINE ROWS(K)
      COMMON /BCS/ IW(1000)
      INTEGER A(5000),C(500)
      A=1
      C=1
      DO I=1,500
        IF (C(I).GT.0) A(1+I*IW(K+1))=MOD(A(1+I*IW(K+1))*3+I,1001)
      ENDDO
      PRINT *,A(1)
      END
