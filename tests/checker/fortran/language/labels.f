C A new line goes after the label of a jump, and before that of a loop.
C RUN: %{breaks acc}
C RUN: %{fixes acc}
C RUN: %{reads}
      PROGRAM LABELS
      DIMENSION X(10), Y(10)
      X = 0
      Y = 0
      TOTAL = 0
C$ACC DATA COPY(X, Y)
      DO 20 IT = 1, 3
C$ACC KERNELS
      X = X + 1
C$ACC END KERNELS
C FIXED: {{^}}C$ACC UPDATE SELF(X)
C FIXED-NEXT: {{^}}   20 TOTAL
   20 TOTAL = TOTAL + X(1)
C$ACC KERNELS
      Y = 4
C$ACC END KERNELS
      IF (IT .GT. 1) GO TO 40
      TOTAL = 0
C FIXED: {{^}}   40 CONTINUE
C FIXED-NEXT: {{^}}C$ACC UPDATE SELF(Y)
C FIXED-NEXT: {{^}}      TOTAL
   40 TOTAL = TOTAL + Y(2)
C$ACC END DATA
      IF (TOTAL .NE. 10) STOP 1
      END
