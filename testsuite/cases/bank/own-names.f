C     A program's own routines win over the library's, also where the
C     library is the caller.
      COMMON /BCS/ IW(1000)
      CALL BOS(IW,1000)
      IW(6) = 0
      CALL UCOPY(IW,IW,1)
      CALL VZERO(IW,1)
      CALL AUBOS('HUGE',0,5000,K,IGARB)
      CALL ALBOS('HUGE',0,5000,K,IGARB)
      K = NBANK('HITS',0,1)
      WRITE(*,'(I0)') K
      END
      SUBROUTINE UCOPY(I,J,N)
      WRITE(*,'(A)') 'UCOPY'
      END
      SUBROUTINE USBOS(NAME,NR,LEN,K,IGARB)
      CHARACTER*(*) NAME
      WRITE(*,'(A,1X,I0)') NAME, IGARB
      END
      SUBROUTINE ALTELL(TEXT,KODE,ACTION)
      CHARACTER*(*) TEXT, ACTION
      WRITE(*,'(A)') TEXT
      END
      FUNCTION NBANK(NAME,NR,LEN)
      CHARACTER*(*) NAME
      NBANK = -1
      END
