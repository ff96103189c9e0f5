C     Rows of a table are independent if the header, which lies in the
C     same store, says that they are long enough.
      PROGRAM TABLES
      COMMON /BCS/ IW(50000)
      DIMENSION LAST(400)
      CALL BOS(IW,50000)
      K=NBANK('PADS',0,20000)
      K=NBANK('HITS',7,2+3*500)
      IW(K+1)=3
      IW(K+2)=500
      CALL ROWS(K)
      PRINT *,(IW(K+I),I=1,1502,97)
      IW(K+1)=1
      CALL ROWS(K)
      PRINT *,(IW(K+I),I=1,1502,97)
! expect: parallel
      DO 10 I=1,400
   10   LAST(I)=NLINK('HITS',I)-K
      PRINT *,LAST(7),LAST(8)+K
! expect: serial
      DO 20 I=1,400
   20   LAST(I)=NBANK('TRKS',I,I)
      PRINT *,LAST(400)-LAST(1)
      END
      SUBROUTINE ROWS(K)
      COMMON /BCS/ IW(1000)
      REAL RW(1000)
      EQUIVALENCE (IW,RW)
      KROW(ID,NR)=ID+2+IW(ID+1)*(NR-1)
! expect: parallel
      DO 10 I=1,IW(K+2)
        IW(KROW(K,I)+1)=MOD(IW(KROW(K,I)+2),1000)+I
   10   RW(KROW(K,I)+3)=IW(KROW(K,I)+1)*0.5
! expect: parallel
      DO 20 I=1,IW(K+2)
   20   RW(KROW(K,I)+3)=SQRT(REAL(MOD(IW(KROW(K,I)+1),1000)**2+I))
C     One word under both names.
! expect: serial
      DO 30 I=1,IW(K+2)
        RW(KROW(K,I)+3)=I
   30   IW(KROW(K,I)+2)=IW(KROW(K,I)+3)/4096
      END
