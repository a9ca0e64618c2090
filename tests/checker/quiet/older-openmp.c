// Version 5.2 calls this clause `enter`, and files that say `to` are still checked.
// RUN: ferry check %s
int table[4];
#pragma omp declare target to(table)

int main(void) {
#pragma omp target
  table[0] = 7;
#pragma omp target update from(table)
  return table[0] != 7;
}
