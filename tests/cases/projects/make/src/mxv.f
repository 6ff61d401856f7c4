      SUBROUTINE MXV(M, N, A, LDA, X, Y)
C
C     SETS Y TO A*X, WHERE A HAS M ROWS AND N COLUMNS. IF LDA, THE
C     LEADING DIMENSION OF A, IS LESS THAN M, CALLS QERROR('MXV', 4).
C
      INTEGER M, N, LDA
      DOUBLE PRECISION A(LDA, *), X(*), Y(*)
      INTEGER I, J
      EXTERNAL QERROR
C
      IF (LDA .LT. M) CALL QERROR('MXV', 4)
      DO 20 I = 1, M
         Y(I) = 0.0D0
         DO 10 J = 1, N
            Y(I) = Y(I) + A(I, J)*X(J)
   10    CONTINUE
   20 CONTINUE
      RETURN
      END
