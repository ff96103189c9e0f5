C     A line that breaks a rule names it in a comment; all others are
C     near misses, and must pass.
      SUBROUTINE START
      INCLUDE 'kapok/bcs.inc'
      COMMON /NAMES/ NAHITS
      COMMON /WORK/ KA, KB, KC, KD, KE, KF, KUNSET, KREL(2), KP, KQ
      CHARACTER*(*) TABLE
      PARAMETER (TABLE = '2I,(F')
      NAHITS = NAMIND('HITS')
      CALL BKFMT('HITS','2I,(3I,6F)')
      CALL BKFMT('TRAK','B16')
      CALL BKFMT('TABL',TABLE)          ! bos-bad-format
      CALL BLIST(IW,'E=','0')
      CALL BLIST(IW,'T+','HITSTRAK ')
      CALL BLIST(IW,'E*','HITS')        ! bos-bad-list
      CALL BDROP(IW,'HITSTRK')          ! bos-bad-list
      CALL BPRNT(IW,'X')                ! bos-bad-list
      CALL BLIST(IW,'S+','HITS')        ! bos-system-list
      CALL AUBOS('BARE',0,1,K,IGARB)    ! bos-no-format
      K = NBANK('HITS',0,1)             ! bos-without-aubos
      CALL VZERO(KA,5)
      KF = 0
      KREL = 0
      CALL VZERO(KP,2)
      END

      SUBROUTINE MOVES(N)
      INCLUDE 'kapok/bcs.inc'
      COMMON /NAMES/ NAHITS
      INCLUDE 'kapok/bmacro.inc'
      KH = IW(NAHITS)
      JROW = KROW(KH,1)
      NROWS = LROWS(KH)
      NWORDS = KNEXT(KH) - KH
      CALL AUBOS('TRAK',0,N,KT,IGARB)
      IF (IGARB.EQ.2) RETURN
      IF (IGARB.NE.0) KH = IW(NAHITS)
      IW(KT+NROWS+NWORDS) = ITABL(KH,1,1)
      IW(KT+1) = IW(JROW+1)             ! bos-stale-index
      CALL AUBOS('HITS',0,N,KNEW,IGARB)
      IF (IGARB.EQ.1) KH = IW(NAHITS)
      IW(KH+1) = 0                      ! bos-stale-index
      CALL HARMLESS
      IW(KNEW+1) = 0
   10 KNEW = IW(KNEW-1)                 ! bos-stale-index
      CALL TIDY
      IF (KNEW.NE.0) GO TO 10
      KT = NLINK('TRAK',1)
      K = NDROP('TRAK',2)
      IW(KT+1) = 0
      CALL BDROP(IW,'HITSTRAK')
      IW(KT+1) = 0                      ! bos-stale-index
      END

      SUBROUTINE HARMLESS
      K = NLINK('HITS',0)
      END

      SUBROUTINE TIDY
      INCLUDE 'kapok/bcs.inc'
      CALL BGARB(IW)
      END

      SUBROUTINE HOMES(KDUMMY)
      INCLUDE 'kapok/bcs.inc'
      COMMON /WORK/ KA, KB, KC, KD, KE, KF, KUNSET, KREL(2), KP, KQ
      KLOCAL = 0
      CALL WBANK(IW,KLOCAL,1,*9)        ! bos-work-index-local
      CALL WBANK(IW,KDUMMY,1,*9)        ! bos-work-index-argument
      CALL WBANK(IW,KUNSET,1,*9)        ! bos-work-index-unset
      JCOPY = KUNSET + 1
      CALL WBANK(IW,KA,1,*9)
      IW(KUNSET+1) = 0
      IW(JCOPY) = 0                     ! bos-stale-index
      CALL USE(IW(KA+1))
      CALL USE(KA)                      ! bos-work-index-argument
    9 CALL WDROP(IW,KLOCAL)
      CALL WDROP(IW,KUNSET)
      IF (KA.NE.0) CALL WDROP(IW,KA)
      END

      SUBROUTINE EXITS(N)
      INCLUDE 'kapok/bcs.inc'
      COMMON /WORK/ KA, KB, KC, KD, KE, KF, KUNSET, KREL(2), KP, KQ
      CALL WBANK(IW,KB,N,*8)
      CALL WBANK(IW,KB,2*N,*7)
      CALL WDROP(IW,KB)
      RETURN
    7 RETURN                            ! bos-work-not-dropped
    8 CALL WBANK(IW,KC,N,*9)            ! bos-work-not-dropped
      CALL UINDXS(N,1,KREL,IFLAG)
      IF (IFLAG.NE.0) RETURN
      CALL WBANK(IW,KP,N,*6)
      CALL WBANK(IW,KQ,N,*6)
    6 IW(1) = 2
      CALL WDROP(IW,KP)
      CALL WDROP(IW,KREL)
    9 END

      SUBROUTINE OPEN(N)
      INCLUDE 'kapok/bcs.inc'
      COMMON /WORK/ KA, KB, KC, KD, KE, KF, KUNSET, KREL(2), KP, KQ
      CALL WBANK(IW,KD,N,*9)            ! bos-work-unnamed
      CALL WBANK(IW,KE,N,*9)
      IW(KE-3) = INTCHA('WSRT')
      KE = KE + 1                       ! bos-work-index-changed
      IF (N.EQ.1) KD = 0                ! bos-work-index-changed
    9 END

      SUBROUTINE CLOSE
      INCLUDE 'kapok/bcs.inc'
      COMMON /WORK/ OTHERS(3), JD, JE, JF
      JF = 0                            ! bos-work-index-changed
      CALL WBANK(IW,JF,1,*9)
    9 CALL WDROP(IW,JD)
      CALL WDROP(IW,JE)
      CALL WDROP(IW,JF)
      END
