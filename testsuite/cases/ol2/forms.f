C     The forms of every statement. Each element holds its own place in
C     storage, so a block's first element is its origin.
      PROGRAM FORMS
      PARAMETER (N = 6)
      DOUBLE PRECISION P(120), Q(N*N), G(8,7), V(N), T(10), HALF, TWICE
      COMPLEX Z(2), W
      REAL SINGLE(2)
      INTEGER KIND, INT
      TWICE(HALF) = 2*HALF
      P = [(I, I = 1, 120)]
      Q = [(I, I = 1, N*N)]

COL2$ BEGIN
CHAPTER: LET P BE A ( 15 BY 15 ) LOWER TRIANGULAR ARRAY ;
C     A comment, and /* below */ two more.
      PARTITION P AFTER ROWS 7 , 8 ;  ! either order will do
      SET B=P<2,1> ROW VECTOR, C=P<2,2> SCALAR, AND D=P<3,2> COL VECTOR;
      PARTITION P<3,1> AFTER ROW 2 AND COLUMN 2 ; /* a block's
         own lines */
      SET E TO THE DIAGONAL PART OF P<3,1><2,2> ;
      PARTITION E AFTER ROW 3 ; SET F TO E<1,1> ;
      T(1) = P(1,1); T(2) = B(1); T(3) = C; T(4) = P<3,1>(1,1);
      T(5) = D(1); T(6) = P<3,1><2,2>(1,1); T(7) = E(1,1);
      T(8) = F(1,1); T(9) = F(3,3); T(10) = F(1,2);
C = -C;
      END CHAPTER;
COL2$ END
      CALL SHOW('figure 9', T, 10)
      CALL SHOW('column 1', P(36), 1)

      I = 4
      J = 2
      K = 1
      L = 9
col2$ begin
      let q be an (n by n) array;
      partition q after rows i, j and after columns k, l;
      partition q<3,2> after rows 1, 1 and after columns 2, 4;
      partition q<3,2><3,2> after cols 1 and rows 0;
      t(1) = q<3,2><3,2><2,2>;
      set whole = q;
      partition whole, whole<1,2> after row j and column j;
      t(2) = whole<1,2><1,2>(2,1); t(3) = q<2,2>(1,1);
      set d = q<j,k>; t(4) = d(2);
      let a be a lower triangular array of order (n);
      a = q;
      partition a and q<3,2> after rows k, k+1;
      t(5) = a<2,2> + q<3,2><2>(5);
      for m = 1, 3; set corner = a<m,m>; t(6+m/2) = corner(1,1); end;
      set e = whole<2,2> lower triangular, and set f = e slt,
     &    s to the s. upper triang part of q, u=q u.t., td=q tridiag;
      t(8) = e(2,1) + e(1,2); t(9) = f(1,1) + s(1,2) + u(6,6);
      t(10) = td(3,4) + td(3,5);
col2$ end
      CALL SHOW('blocks', T, 10)

C     Crout without degeneracies, whose pivot is 1 by 1 only as it runs.
      G = -1
      G(1:3,1:3) = RESHAPE([2,4,6, 2,7,12, 4,11,23], [3,3])
COL2$ BEGIN
LU:   LET G BE A MATRIX OF ORDER (3), L THE LOWER TRIANGULAR PART OF G,
          AND U THE STRICTLY UPPER TRIANGULAR PART OF G;
      ON ZERODIVIDE GO TO 90;
      FOR K = 1,2,...,3;
        PARTITION G AFTER ROW K-1 AND AFTER COLUMNS K-1 AND K;
        SET LEFT = G<2,1>, Y = G<2,2>, AND M = G<2,3>;
        PARTITION LEFT, Y, M AFTER ROW 1;
        SET D = Y<1>, AND REST = M<1>;
        Y = Y - LEFT*G<1,2>;
        REST = ( REST - LEFT<1>*G<1,3> )/D;
END LU;
      LET Q BE A (3 BY 3) MATRIX; Q = L*U + L;
COL2$ END
      CALL SHOW('product', Q, 9)
      CALL SHOW('margin', G(3,3), 2)

      V = [3, -8, 8, 0, 5, 1]
      Z = [(1,2), (3,-1)]
      KIND = 0
      INT = 2
COL2$ BEGIN
      LET V BE A VECTOR OF ORDER (N), R BE A ROW VECTOR OF ORDER N;
      LET Z BE A COMPLEX VECTOR OF ORDER (2), SINGLE BE A VECTOR (2);
      LET S BE A SCALAR;
      R = TWICE(V(1))*V' - V'/0.5 + (-R)*INT;
      INTERCHANGE COLUMNS 1 AND N OF R;
      T(1) = R(1); T(2) = MAXRSUB(V); T(3) = (V, R); T(4) = -INT**2;
      FOR K = N, N-2, ..., 1; KIND = 10*KIND + K; END;
      FOR K = 1, 2, ..., 0; KIND = -1; END;
      PARTITION V AFTER ROWS 0, 2;
      S = V<1>'*V<1> + (V<1>, V<1>); T(5) = S; T(6) = MAXRSUB(V<1>);
      Z = (0.0, 1.0)*Z + V<2>; SINGLE = Z; W = (CONJG(Z), Z);
      T(7) = REAL(W); T(8) = SINGLE(2); T(9) = KIND;
      V<3> = 7; SET V = V<3>; T(10) = (V, V);
COL2$ END
      CALL SHOW('scalars', T, 10)

COL2$ BEGIN
      LET V BE A VECTOR OF ORDER (N);
      ON ZERODIVIDE GO TO SINGULAR;
      FOR K = 1, 2, ..., N; V = V/(3 - K); END;
      V = 0;
SINGULAR: V = 2*V + V*K;
      ON ZERODIVIDE GO TO 90;
      T(1) = 1/(V(3) - V(4));
COL2$ END
      STOP 'no jump'
   90 CALL SHOW('jumps', 2*V, N)
      CALL STRIDED(G(1:7:2, 4:1:-1), G(1,7))
      CALL SHOW('strides', G(3,:), 7)
      CONTAINS
      SUBROUTINE STRIDED(A, OLD)
      DOUBLE PRECISION A(:,0:), OLD(1)
COL2$ BEGIN
      LET A BE A MATRIX OF ORDER (4), OLD BE A VECTOR OF ORDER (4);
      A = A'; OLD = A*OLD;
COL2$ END
      END SUBROUTINE
      END

      SUBROUTINE SHOW(TITLE, X, N)
      CHARACTER*(*) TITLE
      DOUBLE PRECISION X(N)
      WRITE (*, '(A, 20(1X, I0))') TITLE, NINT(X)
      END
