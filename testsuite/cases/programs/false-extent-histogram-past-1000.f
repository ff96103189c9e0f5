C     The declared size is smaller than what is used.
      COMMON /BCS/ IW(50000)
      IW=0
      KH=20000
      CALL FILL(KH+COMMAND_ARGUMENT_COUNT())
      PRINT *,(IW(KH+I),I=1,10)
      END
      SUBROUTINE FILL(KH)
      COMMON /BCS/ IW(1000)
      DO I=1,500
        J=KH+1+INT(9*ABS(SIN(1.*I)))
        IW(J)=IW(J)+1
      ENDDO
      END
