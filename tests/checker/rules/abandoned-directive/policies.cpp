// Named policies are merged into libferry's, and one in an update becomes a list of members.
// RUN: %{finds}
// RUN: %{fixes acc++}
// RUN: FileCheck %s --check-prefix=FIXED < %t.fixed.cpp
namespace physics {
struct Points {
  int n;
  float *in, *out, *scratch;
#pragma acc shape(in[0:n], out[0:n], scratch[0:n]) init_needed(n)
#pragma acc policy<solve> copyin(in) copyout(out) default(create)
#pragma acc policy<input> update(n)
  // CHECK-COUNT-3: error: 'acc {{shape|policy}}' never became
};
// FIXED: {{^}}FERRY_POLICY(Points, in, copyin);
// FIXED: {{^}}FERRY_POLICY(Points, out, copyout);
// FIXED: {{^}}FERRY_POLICY(Points, scratch, create);
}  // namespace physics

int main() {
  physics::Points p{8, new float[8](), new float[8](), new float[8]()};
  p.in[3] = 2;
  for (int pass = 0; pass < 1; pass++)
#pragma acc data copy(p<solve>)
  {
    p.n = 4;
#pragma acc update device(p<input>)
    // FIXED: {{^ *}}ferry_update_device(&p, "n");
#pragma acc parallel loop present(p)
    for (int i = 0; i < 8; i++) {
      p.scratch[i] = p.in[i] * p.n;
      p.out[i] = p.scratch[i];
      p.in[i] = -1;
    }
  }
  // NOLINTNEXTLINE(stale-on-host): the policies keep the host's values
  return p.out[3] != 8 || p.in[3] != 2 || p.scratch[3] != 0;
}
// CHECK: not checked: this uses the data in a way that is not followed
