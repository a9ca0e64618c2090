// Copying a struct does not use the member that was never set.
// RUN: %{passes acc}
typedef struct { double x, spare; } Point;

int main(void) {
  Point made[8], reversed[8];
#pragma acc data create(made) copyout(reversed)
  {
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) made[i].x = i;
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) reversed[i] = made[7 - i];
  }
  return reversed[0].x != 7;
}
