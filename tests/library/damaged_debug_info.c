// Damaged debug information gives an error or a copy, never a crash or a hang.
// RUN: gcc %{acc} -O1 %s %{checked-libferry} -o %t && ferry run python3 %S/Inputs/damage.py %t 300
#include <ferry.h>
#include <stdlib.h>

typedef struct Node {
  struct Node* next[2];
  union {
    double* number;
    struct Node* node;
  } either;
  struct {
    double* rows[40];
    unsigned flag : 3;
  } inner;
  double** table;
  char* name;
} Node;

FERRY_SHAPE(Node, table, 0 : 1, 1 : 2);

static double global[4];

int main(void) {
  double local[3] = {0};
  Node* nodes = calloc(3, sizeof *nodes);
  Node root = {.next = {nodes, nodes + 2}, .either.number = local, .name = "root"};
  nodes[1].inner.rows[39] = global;
  nodes[2].next[1] = &root;
  root.table = malloc(sizeof *root.table);
  root.table[0] = (double*)calloc(2, sizeof(double)) - 1;

  ferry_print_plan(&root, stdout);
  ferry_draw_plan(&root, stdout);
  ferry_copyin(&root);
  ferry_update_device(&root, "next.inner.rows");
  ferry_verify(&root, stdout);
  ferry_copyout(&root);
  return 0;
}
