// The destructor of a copy unmaps what the original still needs.
// RUN: %{finds}
struct View {
  int *x, n;
  View(int *x, int n) : x(x), n(n) {
#pragma acc enter data copyin(x[0:n])
  }
  ~View() {
    int *p = x;
#pragma acc exit data delete(p[0:n])
  }
};

static int size_of(View view) { return view.n; }

int main() {
  int x[8] = {};
  View view(x, 8);
  int n = size_of(view);
// CHECK: :[[@LINE+1]]:{{.*}} [not-present]
#pragma acc parallel loop present(x)
  for (int i = 0; i < n; i++) x[i] = i;
}
