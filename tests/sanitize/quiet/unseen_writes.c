// Writes that the hooks cannot see, and copies that take along what nobody has set.
// RUN: %{passes acc} && %{passes omp} && %{passes clang}
#include <stdio.h>
#include <stdlib.h>

struct Padded {
  char tag;
  double value;
};

int main(void) {
  char word[8] = "host";
  struct Padded pairs[2];
  int same[4] = {1, 1, 1, 1};
#pragma acc serial copyin(word, same) copyout(pairs)
#pragma omp target map(to : word, same) map(from : pairs)
  {
    word[0] = 'G';
    same[0] = 1;
    pairs[0].tag = 'a';
    pairs[0].value = 1;
    pairs[1] = pairs[0];
  }
  if (sscanf("new", "%7s", word) != 1) return 3;
  const struct Padded copy = pairs[1];
  return word[0] == 'n' && same[0] == 1 && copy.value == 1 ? 0 : 3;
}
