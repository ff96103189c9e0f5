C     The ways in which ALEPH's guidelines use banks. Prints each
C     expectation that fails, then the number that held.
      PROGRAM USAGE
      COMMON /BCS/ IW(5000)
      COMMON /TALLY/ NHELD
      NHELD = 0
      CALL BNAMES(20)
      CALL BOS(IW,5000)
      CALL SYSTEM WORDS
      IW(6) = 0
      CALL RENAMING
      CALL GROWING
      CALL INVERTING
      CALL PACKING
      CALL PLACING
      CALL LISTING
      CALL SECOND ARRAY
      WRITE(*,'(I0,A)') NHELD, ' held'
      END

      SUBROUTINE EXPECT(WHAT,HOLDS)
      CHARACTER*(*) WHAT
      LOGICAL HOLDS
      COMMON /TALLY/ NHELD
      IF (HOLDS) NHELD = NHELD + 1
      IF (.NOT.HOLDS) WRITE(*,*) 'failed: ', WHAT
      END

      SUBROUTINE SYSTEM WORDS
      INCLUDE 'kapok/bcs.inc'
      CHARACTER*4 CHAINT
      CALL EXPECT('units', IW(5).EQ.5 .AND. IW(6).EQ.6)
      CALL EXPECT('allowances', IW(7).EQ.100 .AND. IW(8).EQ.100)
      CALL EXPECT('marks', IW(12).EQ.5000 .AND. IW(30).EQ.12345)
      CALL EXPECT('first name', NAMIND('PBNK').EQ.52)
      CALL EXPECT('short name', NAMIND('AB').EQ.NAMIND('AB  '))
      CALL EXPECT('conversion', CHAINT(INTCHA('PBNK')).EQ.'PBNK')
      K = NBANK('AB',0,1)
      CALL BOS(IW,5000)
      CALL EXPECT('BOS again', NLINK('AB',0).EQ.K)
      CALL EXPECT('NDROP', NDROP('AB',0).EQ.0)
      CALL EXPECT('top recovered', IW(15).EQ.IW(14))
      END

C     Keep or drop the last event's bank, then make it anew.
      SUBROUTINE RENAMING
      INCLUDE 'kapok/bcs.inc'
      CHARACTER*4 NLIST
      NAPBNK = NAMIND('PBNK')
      CALL BKFMT('PBNK','2I,(3I,6F)')
      DO 10 IEVENT = 1, 3
        IF (IW(NAPBNK).NE.0) THEN
          IF (IEVENT.EQ.2) CALL BSWAP(IW,'PBNK','OPBK')
          IF (IEVENT.EQ.3) CALL BDROP(IW,'PBNK')
        ENDIF
        CALL AUBOS('PBNK',0,LMHLEN+9,KPBNK,IGARB,*998)
        IW(KPBNK+3) = IW(KPBNK+3) + IEVENT
        CALL BLIST(IW,'E+','PBNK')
   10 CONTINUE
      CALL EXPECT('kept', IW(NLINK('OPBK',0)+3).EQ.1)
      CALL EXPECT('made anew', IW(IW(NAPBNK)+3).EQ.3)
      CALL EXPECT('listed once', NLIST(IW,2,'E').EQ.' ')
      KLOW = NBANK('PBNK',-4,0)
      CALL EXPECT('chain', IW(NAPBNK).EQ.KLOW .AND. IW(KLOW-1).EQ.KPBNK)
      CALL EXPECT('rename', NSWAP('PBNK',-4,'OPBK',7).EQ.KLOW)
      CALL AUBOS('PBNK',0,9999,KPBNK,IGARB,*998)
      CALL EXPECT('failure label', .FALSE.)
  998 CALL EXPECT('no room', IGARB.EQ.2 .AND. KPBNK.EQ.0)
      CALL EXPECT('status', IW(2).EQ.2 .AND. IW(IW(NAPBNK)+3).EQ.3)
      CALL ALBOS('PBNK',1,9999,KPBNK,IGARB)
      CALL EXPECT('ALBOS', IGARB.EQ.2 .AND. IW(2).EQ.1)
      CALL BDROP(IW,'PBNKOPBK')
      END

C     Add rows to a table that has to grow and move, then search it.
      SUBROUTINE GROWING
      IMPLICIT NONE
      INCLUDE 'kapok/bcs.inc'
      INTEGER I, J, K, IGARB, NAMIND, NBANK, IFOUND
      REAL HIT(2)
      INCLUDE 'kapok/bmacro.inc'
      CALL AUBOS('XXHT',0,LMHLEN,J,IGARB)
      IW(J+1) = 3
      DO 10 I = 1, 200
        J = IW(NAMIND('XXHT'))
        IF (LFRWRD(J).LT.LCOLS(J)) THEN
          K = NBANK('WALL',I,1)
          CALL AUBOS('XXHT',0,IW(J)+8*LCOLS(J),J,IGARB)
        ENDIF
        HIT(1) = I
        HIT(2) = 0.5*I
        CALL UCOPY(HIT,RW(KNEXT(J)+1),2)
        IW(KNEXT(J)+3) = 7*I
        IW(J+2) = IW(J+2) + 1
   10 CONTINUE
      IFOUND = 0
      DO 20 I = LROWS(J), 1, -1
        IF (ITABL(J,I,3).EQ.77) IFOUND = I
   20 CONTINUE
      CALL EXPECT('search', IFOUND.EQ.11 .AND. RTABL(J,11,2).EQ.5.5)
      CALL EXPECT('full', LROWS(J).EQ.200 .AND. LFRWRD(J).EQ.0)
      CALL VZERO(IW(KROW(J,2)+1),3)
      CALL EXPECT('VZERO', ITABL(J,2,3).EQ.0 .AND. RTABL(J,3,1).EQ.3.)
      CALL BDROP(IW,'XXHTWALL')
      CALL BGARB(IW)
      END

      SUBROUTINE INVERTING
      INCLUDE 'kapok/bcs.inc'
      COMMON /WREL/ IWREL(2)
      INCLUDE 'kapok/bmacro.inc'
      IWREL = 0
      K = NBANK('RELS',0,LMHLEN+12)
      CALL UINDXS(0,1,IWREL,IFLAG)
      CALL EXPECT('no bank', IFLAG.EQ.-1)
      CALL UINDXS(K,1,IWREL,IFLAG)
      CALL EXPECT('no rows', IFLAG.EQ.-2)
      CALL UCOPY([2,6, 0,9, 0,4, 0,0, 0,9, 0,4, 0,9],IW(K+1),14)
      CALL UINDXS(K,3,IWREL,IFLAG)
      CALL EXPECT('bad column', IFLAG.EQ.-3)
      CALL UINDXS(K,1,IWREL,IFLAG)
      CALL EXPECT('all zero', IFLAG.EQ.-5)
      KFILL = NBANK('FILL',0,IW(16)-IW(15)-120)
      CALL UINDXS(K,2,IWREL,IFLAG)
      CALL EXPECT('no room', IFLAG.EQ.-4 .AND. ALL(IWREL.EQ.0))
      KFILL = NDROP('FILL',0)
      CALL UINDXS(K,2,IWREL,IFLAG)
      CALL EXPECT('groups', IFLAG.EQ.0 .AND.
     &  ALL([(IW(IWREL(1)+I),I=0,8)].EQ.[8, 3,2, 4,2,0, 9,3,2]))
      CALL EXPECT('rows',
     &  ALL([(IW(IWREL(2)+I),I=0,7)].EQ.[7, 1,6, 2,5,1,4,6]))
      IW(1) = 2
      CALL WDROP(IW,IWREL)
      CALL EXPECT('dropped', ALL(IWREL.EQ.0) .AND. IW(1).EQ.0)
      CALL WGARB(IW)
      END

      SUBROUTINE PACKING
      INCLUDE 'kapok/bcs.inc'
      COMMON /WPACK/ KA, KB
      KA = 0
      KB = 0
      CALL BKFMT('HALF','B16')
      CALL BKFMT('HALF','I')
      CALL BKFMT('BYTE','B08')
      CALL BKTOW(IW,'HALF',1,IW,KB,*10)
      CALL EXPECT('missing source', .FALSE.)
   10 CALL WBANK(IW,KA,5,*999)
      IW(KA-3) = INTCHA('WSRT')
      CALL UCOPY([1,65535,3,200,5],IW(KA+1),5)
      CALL BKFRW(IW,'HALF',1,IW,KA,*999)
      CALL BKFRW(IW,'BYTE',3,IW,KA,*999)
      CALL BKFRW(IW,'FULL',1,IW,KA,*999)
      CALL EXPECT('packed', IW(NLINK('HALF',1)).EQ.3 .AND.
     &  IW(NLINK('BYTE',3)).EQ.2 .AND. IW(NLINK('FULL',1)+2).EQ.65535)
      CALL BKTOW(IW,'HALF',1,IW,KB,*999)
      CALL EXPECT('halves',
     &  ALL([(IW(KB+I),I=0,6)].EQ.[6, 1,65535,3,200,5,0]))
      CALL WBANK(IW,KA,50,*999)
      CALL EXPECT('name moves along', IW(KA-3).EQ.INTCHA('WSRT'))
      CALL WDROP(IW,KA)
      KOLD = KB
      CALL WGARB(IW)
      CALL EXPECT('index follows', KB.GT.KOLD .AND. IW(KB+4).EQ.200)
      CALL BKTOW(IW,'BYTE',3,IW,KB,*999)
      CALL EXPECT('bytes', ALL([(IW(KB+I),I=0,5)].EQ.[8,1,255,3,200,5]))
      K = NBANK('BYTE',-1,0) + NBANK('BYTE',1,0) + NBANK('BYTE',9,0)
      CALL BWIND(IW,'BYTE',8,KB)
      CALL EXPECT('BWIND', ALL([(IW(KB+I),I=0,3)] .EQ.
     &  [3,NLINK('BYTE',1),0,NLINK('BYTE',3)]))
      CALL WBANK(IW,KB,9999,*999)
      CALL EXPECT('failure label', .FALSE.)
  999 CALL EXPECT('left as it was', IW(KB).EQ.3)
      CALL WDROP(IW,KB)
      CALL WDROP(IW,KB)
      END

C     When a bank stays and when it moves.
      SUBROUTINE PLACING
      INCLUDE 'kapok/bcs.inc'
      K = NBANK('AB',1,20)
      CALL EXPECT('topmost grows', NBANK('AB',1,30).EQ.K)
      KTOP = NBANK('AB',2,0)
      CALL EXPECT('unchanged', NBANK('AB',1,30).EQ.K)
      CALL EXPECT('four shorter', NBANK('AB',1,26).EQ.K)
      CALL EXPECT('three shorter', NBANK('AB',1,23).GT.KTOP)
      IW(1) = 2
      CALL EXPECT('forced', NBANK('AB',2,0).GT.KTOP)
      END

      SUBROUTINE LISTING
      INCLUDE 'kapok/bcs.inc'
      CHARACTER*4 NLIST
      CALL BLIST(IW,'T=','HALFBYTEHALF    XY')
      CALL BLIST(IW,'T+','E')
      CALL BLIST(IW,'T-','HALF')
      CALL BLIST(IW,'T=','T')
      CALL EXPECT('order', NLIST(IW,1,'T')//NLIST(IW,2,'T')//
     &  NLIST(IW,3,'T')//NLIST(IW,4,'T') .EQ. 'BYTE    PBNK')
      CALL EXPECT('banks untouched', NLINK('HALF',1).NE.0)
      CALL BDROP(IW,'T')
      CALL EXPECT('list survives',
     &  NLINK('BYTE',3).EQ.0 .AND. NLIST(IW,1,'T').EQ.'BYTE')
      CALL BLIST(IW,'T=','0')
      CALL EXPECT('emptied', NLIST(IW,1,'T').EQ.' ')
      END

      SUBROUTINE SECOND ARRAY
      INCLUDE 'kapok/bcs.inc'
      COMMON /OTHER/ JW(300), KW
      KW = 0
      CALL BOS(JW,300)
      K = MBANK(JW,'HALF',4,1)
      CALL EXPECT('shared names', JW(NAMIND('HALF')).EQ.K)
      CALL EXPECT('own banks', NLINK('HALF',4).EQ.0)
      CALL EXPECT('MSWAP', MSWAP(JW,'HALF',5,'HALF',4).EQ.K)
      CALL EXPECT('MLINK', MLINK(JW,'HALF',5).EQ.MPRNT(JW,'HALF',5))
      K = MDROP(JW,'HALF',5)
      CALL EXPECT('MDROP', JW(NAMIND('HALF')).EQ.0)
      CALL BKTOW(IW,'HALF',1,JW,KW,*999)
      CALL EXPECT('across arrays', JW(KW+2).EQ.65535)
  999 CALL WDROP(JW,KW)
      END
