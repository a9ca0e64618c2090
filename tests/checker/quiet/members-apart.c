// Each side has its own members of the same elements.
// RUN: %{passes omp}
struct particle { int position, label; };

int main(void) {
  struct particle p[20] = {{0}};
  int labels = 0;
#pragma omp target data map(to: p)
  {
#pragma omp target
    for (int i = 0; i < 20; i++) p[i].position = i;
    for (int i = 0; i < 20; i++) labels += p[i].label;
  }
  return labels;
}
