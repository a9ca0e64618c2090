// Base classes, templates, references, smart pointers, strings and every form of new.
// RUN: %{each-device} %s %t
#include <array>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "harness.h"

template <typename Value>
class Store {
 public:
  explicit Store(int count) : values_(new Value[count]()) {}
  Store(const Store&) = delete;
  virtual ~Store() { delete[] values_; }
  Value& operator[](int index) { return values_[index]; }

 private:
  Value* values_;
};

struct Named {
  std::string short_name = "ion";
  std::string long_name = std::string(100, 'x');
};

// Its destructor gives new[] a cookie before the first element.
struct Cell {
  std::vector<double> state = {1, 2};
};

struct alignas(128) Aligned {
  double* value = filled(1, 4);
};

struct Model : Named, Store<long> {
  explicit Model(double& shared) : Store(3), outside(shared) {}

  double& outside;
  std::ofstream log{"/dev/null"};
  std::unique_ptr<Cell[]> cells{new Cell[3]};
  std::shared_ptr<Cell> favourite = std::make_shared<Cell>();
  std::vector<std::unique_ptr<Aligned>> aligned;
  std::array<std::vector<Cell>, 2> layers{std::vector<Cell>(2), std::vector<Cell>(3)};
};

#pragma acc routine seq
static void change(Model& model) {
  model[2] = model.short_name.data()[1] + model.long_name.data()[99];
  model.outside += 1;
  model.cells[2].state.back() = 10;
  model.favourite->state[0] = 20;
  *model.aligned[0]->value += reinterpret_cast<size_t>(model.aligned[0].get()) % 128 + 1;
  for (Cell& cell : model.layers[1]) cell.state[1] = 30;
}

int main() {
  const auto outside = std::make_unique<double>(1);
  const auto owner = std::make_unique<Model>(*outside);
  Model* model = owner.get();
  model->aligned.push_back(std::make_unique<Aligned>());

  // The dead element keeps a stale pointer, to an address that is then used again.
  model->layers[0].pop_back();
  const std::vector<double> unrelated(2);

  ferry_copyin(model);
  EXPECT(!IS_PRESENT(unrelated.data()));
  // Clang maps no class with a stream in it, not even for a pointer's sake.
  char* bytes = reinterpret_cast<char*>(model);
  DEVICE_ONCE(bytes)
  change(*reinterpret_cast<Model*>(bytes));
  EXPECT((*model)[2] == 0 && *outside == 1 && model->cells[2].state[1] == 2);
  EXPECT(model->favourite->state[0] == 1 && *model->aligned[0]->value == 4);

  ferry_update_host(model, "layers.state");
  EXPECT(model->layers[1][2].state[1] == 30 && model->cells[2].state[1] == 2);

  const std::shared_ptr<Cell> second_owner = model->favourite;
  model->favourite = std::make_shared<Cell>();
  model->log.close();
  ferry_copyout(model);
  EXPECT((*model)[2] == 'o' + 'x' && *outside == 2 && model->cells[2].state[1] == 10);
  EXPECT(second_owner->state[0] == 20 && *model->aligned[0]->value == 5);
  EXPECT(second_owner.use_count() == 1 && model->favourite != second_owner &&
         !model->log.is_open());
}
