// The member's section is one short.
// RUN: %{finds}
// RUN: %{fixes omp++}
struct Curve {
  int segments;
  double *knot;
};

int main() {
  Curve curve{5, new double[6]{0, 1, 2, 3, 4, 10}};
  double length = 0;
// CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma omp target map(to: curve, curve.knot[0:curve.segments]) map(tofrom: length)
  for (int s = 0; s < curve.segments; s++) length += curve.knot[s + 1] - curve.knot[s];
  return length != 10;
}
