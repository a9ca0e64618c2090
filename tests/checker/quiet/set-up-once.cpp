// A static's initializer maps the table, and a routine may have a constant table of its own.
// RUN: %{passes acc++}
static double table[64];

static bool map_table() {
#pragma acc enter data copyin(table)
  return true;
}

#pragma acc routine seq
static double weight(int k) {
  static const double weights[2] = {2, 3};
  return weights[k % 2];
}

static double total() {
  static const bool is_mapped = map_table();
  double sum = 0;
#pragma acc parallel loop present(table) reduction(+ : sum)
  for (int i = 0; i < 64; i++) sum += table[i] + weight(i);
  return is_mapped ? sum : 0;
}

int main() {
  return total() + total() != 320;
}
