// The values of lists, maps and sets are searched as what they are.
// RUN: %{each-device} %s %t | FileCheck %s
#include <forward_list>
#include <list>
#include <map>
#include <unordered_map>
#include <vector>

#include "harness.h"

struct Species {
  double* mass = filled(1, 1);
  std::list<Species> products;
};

using Table = std::unordered_map<long, std::vector<double>>;

struct Model {
  std::list<Species> list;
  std::list<Species> empty;
  std::forward_list<double*> chain;
  std::map<int, Species> tree;
  // GCC 12 refuses to name a struct in a directive if it holds one of these itself.
  Table* table = new Table;
  Table* empty_table = new Table;
  double sum = 0;
};

int main() {
  auto* model = new Model;
  for (int i = 0; i < 5; ++i) {
    model->list.emplace_back().products.emplace_back();
    model->chain.push_front(filled(1, 10));
    *model->tree[i].mass = 100;
    (*model->table)[i] = {1000};
  }
  // CHECK: model->list[].mass double 10 10 80
  // CHECK: every pointer from model is followed
  ferry_print_plan(model, stdout);
  ferry_set_strict(1);
  ferry_copyin(model);
  EXPECT(IS_PRESENT(model->tree[3].mass));

  DEVICE_ONCE(model) {
    for (Species& each : model->list) {
      const Species& product = each.products.front();
      model->sum += (*product.mass)++;
    }
    for (double* each : model->chain) model->sum += (*each)++;
    for (auto& each : *model->table) model->sum += each.second[0]++;
  }
  EXPECT(*model->chain.front() == 10 && (*model->table)[4][0] == 1000 &&
         *model->list.back().products.front().mass == 1);
  // CHECK: differs: model->list[].products[].mass[0] and 4 more like it
  EXPECT(ferry_verify(model, stdout) == FERRY_DIFFERENT);
  ferry_copyout(model);
  EXPECT(model->sum == 5055 && *model->chain.front() == 11 && (*model->table)[4][0] == 1001);
  EXPECT(*model->list.back().products.front().mass == 2 && model->tree.size() == 5);
  return 0;
}
