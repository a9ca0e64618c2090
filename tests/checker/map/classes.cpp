// Members that are references, inherited constructors, shared owners, and vectors of vectors.
// RUN: %{maps omp++}
// RUN: %{reads}
#include <memory>
#include <vector>

namespace {

struct Cell {
  explicit Cell(int variables) : state(variables) {}
  std::vector<double> state;
};

struct Mesh {
  std::vector<Cell> cells;
  std::vector<int> border;
};

struct Stage {
  explicit Stage(Mesh& mesh) : mesh(mesh) {}
  Mesh& mesh;
};

struct Source : Stage {
  using Stage::Stage;
  void apply(double value) {
    for (const int c : mesh.border) mesh.cells[c].state[0] += value;
  }
};

}  // namespace

int main() {
  const auto mesh = std::make_shared<Mesh>();
  for (int c = 0; c < 500; c++) mesh->cells.emplace_back(2);
  mesh->border = {3, 77, 9};
  Source source(*mesh);
  for (int step = 0; step < 4; step++) {
    // CHECK: "[i].state", ferry_list(
    source.apply(1);
    Cell* cell = mesh->cells.data();
#pragma omp target teams distribute parallel for
    for (int c = 0; c < 500; c++) cell[c].state[1] += cell[c].state[0];
  }
  return mesh->cells[77].state[1] == 10 ? 0 : 1;
}
