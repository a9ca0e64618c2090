! Fixed form, upper case, common, labelled loops and a jump back.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: C$ACC PARALLEL LOOP COPYIN(PRESSURE(1:NPOINT), DENSITY(1:NPOINT))
! FIXED-NEXT: C$ACC& COPYOUT(TEMPER(1:NPOINT))
      SUBROUTINE GAS(PRESSURE, DENSITY, TEMPER)
      COMMON /SIZES/ NPOINT
      DIMENSION PRESSURE(*), DENSITY(*), TEMPER(*)
      RATIO(P, D) = P / D
! CHECK-COUNT-3: :[[@LINE+1]]:{{.*}} [missing-range]
C$ACC PARALLEL LOOP COPYIN(PRESSURE, DENSITY) COPYOUT(TEMPER)
      DO 10 I = 1, NPOINT
        TEMPER(I) = RATIO(PRESSURE(I),
     &                    DENSITY(I))
   10 CONTINUE
      END

      PROGRAM MAIN
      COMMON /SIZES/ N
      REAL P(12), D(12), T(12)
      DATA P /12*6.0/, D /12*2.0/
      N = 12
      K = 0
   20 K = K + 1
      CALL GAS(P, D, T)
      IF (K .LT. 3) GO TO 20
      IF (T(12) .NE. 3.0) STOP 1
      END
