// A tree's leaves are the first members of bodies. The last body lies just before an inner node,
// which could pass for an array of two nodes that starts at index 2.
// RUN: %{each-device} %s %t
#include <stdint.h>

#include "harness.h"

enum { kBodies = 6 };

typedef struct Node {
  int is_cell;
  double mass;
  struct Node* next;
} Node;

typedef struct {
  Node node;
  double force;
  int number;
} Body;

typedef struct {
  Node node;
  Node* child[2];
  double radius;
} Cell;

typedef struct {
  Body* bodies;
  Node* root;
} Tree;

static Node* build(Body* bodies, int count) {
  if (count == 1) return &bodies->node;
  Cell* cell = calloc(1, sizeof *cell);
  cell->node.is_cell = 1;
  cell->child[0] = build(bodies, count - 1);
  cell->child[1] = &bodies[count - 1].node;
  return &cell->node;
}

int main(void) {
  Tree* tree = calloc(1, sizeof *tree);
  tree->bodies = calloc(kBodies + 3, sizeof(Body));
  tree->root = build(tree->bodies, kBodies);
  ferry_copyin(tree);
  const uintptr_t before = (uintptr_t)tree->bodies;
  Body* bodies = realloc(tree->bodies, kBodies * sizeof(Body));
  tree->bodies = bodies;
  if ((uintptr_t)tree->bodies != before) tree->root = build(tree->bodies, kBodies);
  ferry_update_device(tree);
  DEVICE_ONCE(tree) {
    Node* node = tree->root;
    for (; node->is_cell; node = ((Cell*)node)->child[0])
      ((Body*)((Cell*)node)->child[1])->force += 1;
    ((Body*)node)->force += 1;
  }
  EXPECT(tree->bodies[kBodies - 1].force == 0);
  ferry_copyout(tree);
  for (int i = 0; i < kBodies; i++) EXPECT(tree->bodies[i].force == 1);
  return 0;
}
