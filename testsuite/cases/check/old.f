! A marker names what the next line must draw; no other line may.
      SUBROUTINE CSRD(A, B, IX, N, M, S)
      REAL A(*), B(*), W(4)
      INTEGER IX(*)
CSRD$PARALLEL
      DO 10 I = 2, N
! error: loop-dependence
        A(I) = A(I-1)
        PRINT *, I
   10 CONTINUE
CSRD$PARALLEL
      DO 20 I = 1, N
        W(1) = B(I)
        A(IX(I)) = W(1) + A(I+M)
   20 CONTINUE
      DO 30 I = 1, N
! warning: loop-private-live
CSRD$PRIVATE X, Y
        A(I) = Y
        X = B(I)
! error: loop-private-carried
        Y = X
   30 CONTINUE
      B(1) = X
      DO 40 I = 1, N
! warning: loop-not-reduction
CSRD$REDUCTION S
! error: loop-conflicting-classes
CSRD$LASTVALUE S
! error: loop-unknown-object
CSRD$PRIVATE NONE
        S = 2*S + B(I)
   40 CONTINUE
      DO 50 I = 1, 100
CSRD$ASSERT M .GT. N
! error: loop-false-assertion
CSRD$ASSERT M .LT. N
! error: loop-false-assertion
CSRD$INRANGE I(1, 99)
! error: loop-false-assertion
CSRD$ALLINRANGE I(0, 100)
CSRD$ALLINRANGE I(1, 100)
        A(I) = M + N
   50 CONTINUE
! error: loop-syntax
CSRD$ASSERT M
! error: loop-placement
CSRD$PARALLEL
      END
      SUBROUTINE OTHERS(A, B, N, S)
      REAL A(*), B(*)
C$DOACROSS SHARE(A,B)
      DO 10 I = 1, N
! error: loop-missing-clause
        T = B(I)
        A(I) = T*T
   10 CONTINUE
C$PAR DOALL
      DO 20 I = 1, N
        T = B(I)
        A(I) = T*T
   20 CONTINUE
CMIC$ DO ALL AUTOSCOPE
      DO 30 I = 1, N
        T = B(I)
! error: loop-dependence
        A(I) = A(I+1)*T
   30 CONTINUE
!HPF$ INDEPENDENT, NEW(T), REDUCTION(S)
      DO 40 I = 1, N
        T = B(I)
        S = S + T
   40 CONTINUE
CDIR$ IVDEP
      DO 50 I = 1, N
        A(I) = A(I+1)
   50 CONTINUE
CDIR$ IVDEP
      DO 60 I = 1, N
! error: loop-dependence
        A(I+1) = A(I)
   60 CONTINUE
C*$* ASSERT NO RECURRENCE (A)
      DO 70 I = 1, N
! error: loop-dependence
        A(I+1) = A(I)
        B(I+1) = B(I)
   70 CONTINUE
      END
      SUBROUTINE CARDS(A, N)
      REAL A(N)
      COMMON /OWN/ X
C$OMP THREADPRIVATE(/OWN/)                                              CARD0010
! error: omp-truncated
C$OMP PARALLEL DO SHARED(A, N) SCHEDULE(STATIC) DEFAULT(SHARED)         PRIVATE(T)
      DO 10 I = 1, N
        T = X
        A(I) = T
   10 CONTINUE
      END
      SUBROUTINE FORGOT
! error: omp-threadprivate
      COMMON /OWN/ X
      X = 1
      END
      SUBROUTINE LAY
      REAL A(8,8)
! error: cmf-rank
CMF$  LAYOUT A(:NEWS)
      END
