      SUBROUTINE S(D, N)
      REAL V(5), B(10,10), T(3,100), E(5), F(4), D(N)
      COMMON /G/ C(6)
CMF$  LAYOUT T(:SERIAL,:NEWS), D(:)
CMF$  ALIGN V(I) WITH B(I+2,5)
      V = B(3:7,5)
      V = B(3:7,6)
      E = V
      T(1,:) = T(2,:)
      T(1,2:) = T(2,:99)
      FORALL (I = 1:5) V(I) = B(I+2,5)
      FORALL (I = 1:10, J = 1:10) B(I,J) = B(J,I)
      D(1:5) = E
      END
