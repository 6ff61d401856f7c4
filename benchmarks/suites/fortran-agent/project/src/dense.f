C     SMALL DENSE LINEAR SYSTEMS.  LDA IS THE FIRST DIMENSION OF A.
C
C     GAUSSIAN ELIMINATION WITH EXCHANGE OF ROWS.  A IS OVERWRITTEN BY
C     ITS FACTORS.  IFAIL IS THE COLUMN OF A ZERO PIVOT, OR ZERO.
C
      SUBROUTINE FACTOR(A, LDA, N, IPIV, IFAIL)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,N), IPIV(N)
      DO 60 K = 1, N
         IFAIL = K
         L = K
         DO 10 I = K + 1, N
            IF (DABS(A(I,K)) .GT. DABS(A(L,K))) L = I
   10    CONTINUE
         IPIV(K) = L
         IF (A(L,K)) 20, 70, 20
   20    DO 30 J = 1, N
            HOLD = A(L,J)
            A(L,J) = A(K,J)
            A(K,J) = HOLD
   30    CONTINUE
         DO 50 I = K + 1, N
            A(I,K) = A(I,K)/A(K,K)
            DO 40 J = K + 1, N
   40       A(I,J) = A(I,J) - A(I,K)*A(K,J)
   50    CONTINUE
   60 CONTINUE
      IFAIL = 0
   70 RETURN
      END
C
C     REPLACES B BY THE SOLUTION FOR THE UPPER TRIANGLE OF A.
C
      SUBROUTINE UPPER(A, LDA, N, B)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,N), B(N)
      K = N
   10 B(K) = B(K)/A(K,K)
      DO 20 I = 1, K - 1
   20 B(I) = B(I) - A(I,K)*B(K)
      K = K - 1
      IF (K .GT. 0) GO TO 10
      RETURN
      END
C
C     REPLACES B BY THE SOLUTION, GIVEN THE RESULTS OF FACTOR.
C
      SUBROUTINE SOLVE(A, LDA, N, IPIV, B)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,N), IPIV(N), B(N)
      DO 20 K = 1, N
         L = IPIV(K)
         SUM = B(L)
         B(L) = B(K)
         DO 10 J = 1, K - 1
   10    SUM = SUM - A(K,J)*B(J)
         B(K) = SUM
   20 CONTINUE
      CALL UPPER(A, LDA, N, B)
      RETURN
      END
C
C     REFLECTS Y, OF LENGTH M, IN THE PLANE NORMAL TO V.
C     HALF IS HALF THE SQUARED LENGTH OF V.
C
      SUBROUTINE MIRROR(M, V, HALF, Y)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION V(M), Y(M)
      PROJ = 0.0D0
      DO 10 I = 1, M
   10 PROJ = PROJ + V(I)*Y(I)
      PROJ = PROJ/HALF
      DO 20 I = 1, M
   20 Y(I) = Y(I) - PROJ*V(I)
      RETURN
      END
C
C     LEAST SQUARES FOR M EQUATIONS IN N UNKNOWNS BY HOUSEHOLDER'S
C     METHOD.  A IS DESTROYED.  THE SOLUTION IS LEFT IN THE FIRST N
C     PLACES OF B, AND THE SUM OF THE SQUARED MISFITS IN RSS.
C
      SUBROUTINE LEASTS(A, LDA, M, N, B, RSS)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,N), B(M)
      DO 50 K = 1, N
         SIZE = 0.0D0
         DO 10 I = K, M
   10    SIZE = SIZE + A(I,K)**2
         SIZE = DSQRT(SIZE)
         IF (A(K,K)) 20, 30, 30
   20    SIZE = -SIZE
   30    A(K,K) = A(K,K) + SIZE
         HALF = SIZE*A(K,K)
         DO 40 J = K + 1, N
            CALL MIRROR(M - K + 1, A(K,K), HALF, A(K,J))
   40    CONTINUE
         CALL MIRROR(M - K + 1, A(K,K), HALF, B(K))
         A(K,K) = -SIZE
   50 CONTINUE
      CALL UPPER(A, LDA, N, B)
      RSS = 0.0D0
      DO 60 I = N + 1, M
   60 RSS = RSS + B(I)**2
      RETURN
      END
C
C     REDUCES THE SYMMETRIC MATRIX A, WHICH IS DESTROYED, TO ONE WITH
C     THE SAME EIGENVALUES THAT HAS THE DIAGONAL D AND NOTHING ELSE BUT
C     THE ELEMENTS BESIDE IT.  THE SQUARE OF THE ONE BEFORE D(K) IS
C     LEFT IN E2(K).  EACH ROTATION CLEARS ONE ELEMENT (GIVENS).
C
      SUBROUTINE TRIDIA(A, LDA, N, D, E2)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,N), D(N), E2(N)
      E2(1) = 0.0D0
      DO 50 K = 2, N
         DO 40 L = K + 1, N
            R = DSQRT(A(K,K-1)**2 + A(L,K-1)**2)
            IF (R) 40, 40, 10
   10       C = A(K,K-1)/R
            S = A(L,K-1)/R
            DO 20 J = K - 1, N
               TOP = A(K,J)
               A(K,J) = C*TOP + S*A(L,J)
   20       A(L,J) = C*A(L,J) - S*TOP
            DO 30 I = K, N
               SIDE = A(I,L)
               A(I,L) = C*SIDE - S*A(I,K)
   30       A(I,K) = C*A(I,K) + S*SIDE
   40    CONTINUE
         E2(K) = A(K,K-1)**2
   50 CONTINUE
      DO 60 K = 1, N
   60 D(K) = A(K,K)
      RETURN
      END
C
C     THE KTH GREATEST EIGENVALUE OF THAT MATRIX, IF IT LIES BETWEEN
C     ZERO AND BOUND.  BISECTION ON THE COUNT OF POSITIVE PIVOTS.
C
      DOUBLE PRECISION FUNCTION EIGVAL(N, D, E2, K, BOUND)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION D(N), E2(N)
      BELOW = 0.0D0
      ABOVE = BOUND
      DO 50 ITER = 1, 70
         EIGVAL = 0.5D0*(BELOW + ABOVE)
         MORE = 0
         PIVOT = 1.0D0
         DO 20 I = 1, N
            PIVOT = D(I) - EIGVAL - E2(I)/PIVOT
            IF (DABS(PIVOT) .LT. 1.0D-100) PIVOT = -1.0D-100
            IF (PIVOT .GT. 0.0D0) MORE = MORE + 1
   20    CONTINUE
         IF (MORE - K) 30, 40, 40
   30    ABOVE = EIGVAL
         GO TO 50
   40    BELOW = EIGVAL
   50 CONTINUE
      RETURN
      END
