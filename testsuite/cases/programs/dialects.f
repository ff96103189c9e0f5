C     The other dialects vouch for threads, or hold them back.
      PROGRAM DIALCT
      REAL A(600), B(600), W(3)
      REAL IX(300), JX(300)
      DO 5 I = 1, 300
        IX(I) = 301 - I
        JX(I) = 300 + I
        A(I) = I
        A(I+300) = -I
        B(I) = I
    5 CONTINUE
      CALL VOUCH(A, B, W, IX, JX, 300)
      DO 6 I = 1, 300
        IX(I) = I
        JX(I) = I + 1
    6 CONTINUE
      CALL HOLD(A, B, IX, JX, 300)
      PRINT *, A, B(1:300)
      END
      SUBROUTINE VOUCH(A, B, W, IX, JX, N)
      REAL A(*), B(*), W(3)
      REAL IX(*), JX(*)
C$DOACROSS LOCAL(I,W),
C$&  SHARE(A,B), LASTLOCAL(T)
! expect: parallel
      DO 10 I = 1, N
        W(MOD(NINT(IX(I)),1)+1) = A(NINT(JX(I)))
        T = W(1) + 1
        A(NINT(IX(I))) = T
   10 CONTINUE
      B(1) = T
CMIC$ DO ALL SHARED(A,IX,JX) PRIVATE(I)
! expect: parallel
      DO 20 I = 1, N
        A(NINT(JX(I))) = A(NINT(IX(I))) + 2
   20 CONTINUE
C$PAR DOALL
! expect: parallel
      DO 30 I = 1, N
        A(NINT(IX(I))) = A(NINT(JX(I))) + 3
   30 CONTINUE
!HPF$ INDEPENDENT
! expect: parallel
      DO 40 I = 1, N
        A(NINT(JX(I))) = A(NINT(IX(I))) + 4
   40 CONTINUE
CDIR$ IVDEP
C*$* ASSERT DO (CONCURRENT)
! expect: parallel
      DO 50 I = 1, N
        A(NINT(IX(I))) = A(NINT(JX(I))) + 5
   50 CONTINUE
C*$* ASSERT NO RECURRENCE (A)
! expect: parallel
      DO 60 I = 1, N
        A(NINT(JX(I))) = A(NINT(IX(I))) + 6
   60 CONTINUE
CVD$ NOSYNC
! expect: parallel
      DO 70 I = 1, N
        A(NINT(IX(I))) = A(NINT(JX(I))) + 7
   70 CONTINUE
      END
      SUBROUTINE HOLD(A, B, IX, JX, N)
      REAL A(*), B(*)
      REAL IX(*), JX(*)
CDIR$ IVDEP
CVD$ NODEPCHK
! expect: serial
      DO 10 I = 1, N
        A(NINT(IX(I))) = A(NINT(JX(I))) + 1
   10 CONTINUE
C*$* ASSERT NO RECURRENCE (B)
! expect: serial
      DO 20 I = 1, N
        A(NINT(IX(I))) = A(NINT(JX(I))) + 2
   20 CONTINUE
C$DOACROSS IF(N .LT. 0)
! expect: serial
      DO 30 I = 1, N
        A(NINT(IX(I))) = A(NINT(JX(I))) + 3
   30 CONTINUE
CMIC$ DO ALL SHARED(A,IX,JX) PRIVATE(I)
! expect: serial
      DO 33 I = 1, N
CMIC$ GUARD
        A(NINT(IX(I))) = A(NINT(JX(I))) + 4
CMIC$ END GUARD
   33 CONTINUE
CMIC$ DO ALL AUTOSCOPE
! expect: serial
      DO 36 I = 1, N
        A(NINT(JX(1))) = I
        B(I) = A(NINT(IX(2)))
   36 CONTINUE
C$PAR DOSERIAL
! expect: serial
      DO 40 I = 1, N
        B(I) = B(I) + 1
   40 CONTINUE
! expect: serial
      DO 50 J = 0, 2
C*$* ASSERT DO (SERIAL)
! expect: serial
      DO 50 I = 1, 100
        B(I+100*J) = B(I+100*J)*2
   50 CONTINUE
C*$* NOCONCURRENTIZE
! expect: serial
      DO 60 I = 1, N
        B(I) = B(I) + 2
   60 CONTINUE
C*$* CONCURRENTIZE
! expect: parallel
      DO 70 I = 1, N
        B(I) = B(I) + 3
   70 CONTINUE
      END
