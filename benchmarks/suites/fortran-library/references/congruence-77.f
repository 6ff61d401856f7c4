      SUBROUTINE CONGR(UPLO, N, M, ALPHA, A, LDA, B, LDB, BETA, C, LDC,
     &                 WORK, INFO)
      CHARACTER UPLO
      INTEGER N, M, LDA, LDB, LDC, INFO
      DOUBLE PRECISION ALPHA, BETA
      DOUBLE PRECISION A(LDA,*), B(LDB,*), C(LDC,*), WORK(*)
      LOGICAL UPPER
      INTEGER J
C     The first bad argument is the one reported.
      UPPER = UPLO .EQ. 'U' .OR. UPLO .EQ. 'u'
      INFO = 0
      IF (LDC .LT. MAX(1, M)) INFO = -11
      IF (LDB .LT. MAX(1, N)) INFO = -8
      IF (LDA .LT. MAX(1, N)) INFO = -6
      IF (M .LT. 0) INFO = -3
      IF (N .LT. 0) INFO = -2
      IF (INDEX('UuLl', UPLO) .EQ. 0) INFO = -1
      IF (INFO .NE. 0) RETURN
      DO 10 J = 1, M
         CALL DSYMV(UPLO, N, 1D0, B, LDB, A(1,J), 1, 0D0, WORK, 1)
         IF (UPPER) THEN
            CALL DGEMM('T', 'N', J, 1, N, ALPHA, A, LDA, WORK,
     &                 MAX(1, N), BETA, C(1,J), LDC)
         ELSE
            CALL DGEMM('T', 'N', M - J + 1, 1, N, ALPHA, A(1,J), LDA,
     &                 WORK, MAX(1, N), BETA, C(J,J), LDC)
         END IF
   10 CONTINUE
      END
