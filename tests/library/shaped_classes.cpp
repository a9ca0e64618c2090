// Shapes and policies reach private members, templates and namespaces, and a wrong one is refused.
// RUN: %{each-device} %s %t
// RUN: g++ %{acc} %s -DMISSPELT %{checked-libferry} -o %t && not ferry run %t 2>&1 | FileCheck %s --check-prefix=MISSPELT
// RUN: g++ %{acc} %s -DTOO_DEEP %{checked-libferry} -o %t && not ferry run %t 2>&1 | FileCheck %s --check-prefix=DEEP
// RUN: g++ %{acc} %s -DTWICE %{checked-libferry} -o %t && not ferry run %t 2>&1 | FileCheck %s --check-prefix=TWICE
#include <vector>

#include "harness.h"

namespace physics {

template <typename Value>
class Field {
 public:
  Field(int first, int size) : first_(first), size_(size), values_(new Value[size]() - first) {}

  int first() const { return first_; }
  int size() const { return size_; }
  Value& operator[](int index) { return values_[index]; }

 private:
  int first_;
  int size_;
  Value* values_;
};

struct Source {
  virtual ~Source() = default;
};

struct TabledSource : Source {
  double* table = filled(1, 0);
};

// Two types with no names, on one line, that differ in nothing but a member's type.
#define DECLARE_BOXES \
  typedef struct {    \
    float* values;    \
  } Floats;           \
  typedef struct {    \
    Source* values;   \
  } Sources
DECLARE_BOXES;

struct Model {
  Floats floats{new float[2]};
  Sources sources{new TabledSource};
  Field<double> density{100, 4};
  std::vector<double> history{1, 2, 3};
};

FERRY_SHAPE(Field<double>, values_, self->first() : self->size());
FERRY_POLICY(Model, history, skip);
FERRY_POLICY(Floats, values, skip);
FERRY_SHAPE(Sources, values, 0 : 1);

// MISSPELT: the policy of 'histroy' at {{.*}}shaped_classes.cpp:{{[0-9]+}} names no member.{{.*}}: floats, sources, density, history
#ifdef MISSPELT
FERRY_POLICY(Model, histroy, skip);
#endif
// DEEP: the shape of 'values_' at {{.*}} has 2 levels, but the member has 1
#ifdef TOO_DEEP
FERRY_SHAPE(Field<float>, values_, 0 : 1, 0 : 1);
#endif
// TWICE: the policy of 'history' at {{.*}} differs from the one at
#ifdef TWICE
FERRY_POLICY(Model, history, copyin);
#endif

}  // namespace physics

int main() {
  auto* model = new physics::Model;
  const physics::Field<float> unshaped(0, 1);
  ferry_copyin(model);
  EXPECT(!IS_PRESENT(model->history.data()) && unshaped.size() == 1);
  EXPECT(!IS_PRESENT(model->floats.values));
  EXPECT(IS_PRESENT(static_cast<physics::TabledSource*>(model->sources.values)->table));
  model->history.resize(1000, 7);
  DEVICE_ONCE(model) model->density[103] = 5;
  EXPECT(model->density[103] == 0);
  ferry_copyout(model);
  EXPECT(model->density[103] == 5 && model->history.size() == 1000 && model->history.back() == 7);
  return 0;
}
