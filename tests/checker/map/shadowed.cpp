// The name of a base's member means the derived class's, if that has one too.
// RUN: %{maps acc++}
namespace {

struct Base {
  double* u;
};

struct Cell : Base {
  double* u;
};

}  // namespace

int main() {
  auto* cell = new Cell[100];
  for (int c = 0; c < 100; c++) {
    cell[c].Base::u = new double[2]();
    cell[c].u = new double[2]();
  }
#pragma acc parallel loop
  for (int c = 0; c < 100; c++) cell[c].Base::u[0] = cell[c].u[0] + c;
  double total = 0;
  for (int c = 3; c < 6; c++) total += cell[c].Base::u[0];
  return total == 12 ? 0 : 1;
}
