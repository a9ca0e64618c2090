// A named array is sent whole, whatever else points into it, and its neighbours' results stay.
// RUN: %{each-device} %s %t
#include <vector>

#include "harness.h"

struct Series {
  std::vector<double> samples;
  double* window = nullptr;
  double* sums = nullptr;
  double* probe = nullptr;
};

static double last_sample_on_device(Series* series, int count) {
  double sum = 0;
  DEVICE_SUM(series, sum)
  for (int i = 0; i < 1; i++) sum += series->samples[count - 1];
  return sum;
}

static void vector_with_a_view(int count, int view) {
  Series series{std::vector<double>(count)};
  Series* root = &series;
  series.window = &series.samples[view];
  ferry_copyin(root);
  DEVICE_ONCE(root) root->samples[count - 1] = 7;
  ferry_update_device(root, "samples");
  EXPECT(last_sample_on_device(root, count) == 0);
  ferry_delete(root);
}

static void accumulator_that_the_host_clears(int count, int probe) {
  Series series{.sums = filled(count, 0)};
  Series* root = &series;
  series.probe = series.sums + probe;
  ferry_copyin(root);
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < count; i++) series.sums[i] = 0;
    ferry_update_device(root, "sums");
    DEVICE_LOOP(root)
    for (int i = 0; i < count; i++) root->sums[i] += 1;
    ferry_update_host(root, "sums");
    EXPECT(series.sums[count - 1] == 1);
  }
  ferry_delete(root);
  free(series.sums);
}

static void array_with_a_pointer_to_its_upper_half(int count) {
  Series series{.sums = filled(count, 0)};
  Series* root = &series;
  series.probe = series.sums + count / 2;
  ferry_copyin(root);
  series.sums[count - 1] = 4;
  ferry_update_device(root, "sums");
  DEVICE_ONCE(root) root->sums[count - 1] += 1;
  ferry_copyout(root);
  EXPECT(series.sums[count - 1] == 5);
  free(series.sums);
}

int main() {
  for (const int count : {40, 40000}) {
    vector_with_a_view(count, 7);
    vector_with_a_view(count, count / 2);
    accumulator_that_the_host_clears(count, 7);
    array_with_a_pointer_to_its_upper_half(count);
  }
}
