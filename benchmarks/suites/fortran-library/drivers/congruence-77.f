      PROGRAM DRIVER
      CHARACTER UPLO
      INTEGER N, M, LDA, LDB, LDC, INFO, I
      DOUBLE PRECISION ALPHA, BETA, A(200), B(200), C(200), WORK(200)
      READ *, UPLO, N, M, LDA, LDB, LDC, ALPHA, BETA,
     &   (A(I), I = 1, LDA*M), (B(I), I = 1, LDB*N),
     &   (C(I), I = 1, LDC*M)
      DO 10 I = 1, 200
         WORK(I) = 777
   10 CONTINUE
      INFO = 99
      CALL CONGR(UPLO, N, M, ALPHA, A, LDA, B, LDB, BETA, C, LDC,
     &           WORK, INFO)
      PRINT *, INFO, (C(I), I = 1, LDC*M)
      END
