C     The declared size is smaller than what is used.
      INTEGER H(5000)
      H=0
      CALL FILL(H)
      PRINT *,SUM(H),H(4001)
      END
      SUBROUTINE FILL(H)
      INTEGER H(100)
      DO I=1,500
        J=1+INT(4900*ABS(SIN(1.*I)))
        H(J)=H(J)+1
      ENDDO
      END
