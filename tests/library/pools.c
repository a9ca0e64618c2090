// Shapes and named blocks say what lies in a pool, behind a void*, and in memory that malloc did not
// hand out.
// RUN: %{each-device} %s %t
#include <stdint.h>
#include <sys/mman.h>

#include "harness.h"

typedef struct Node {
  struct Node* next;
  double* value;
} Node;

typedef struct {
  Node* shaped;
  uintptr_t* numbers;
  int has_nodes;
  void* payload;
  Node* plain;
  double* automatic;
  uintptr_t seen;
} Holder;

FERRY_SHAPE(Holder, shaped, 0 : 1);
FERRY_SHAPE_AS(Holder, payload, Node*, 0 : self->has_nodes ? 2 : 0);
FERRY_SHAPE(Holder, automatic, 0 : 3);

/* A node in a pool, and behind it numbers that an array of nodes would take for links. */
static Node* carve(char* pool, Holder* holder, double* outsider) {
  holder->numbers = (uintptr_t*)(pool + sizeof(Node));
  holder->numbers[0] = holder->numbers[1] = (uintptr_t)outsider;
  *(Node*)pool = (Node){NULL, filled(1, 4)};
  return (Node*)pool;
}

static void expect_only_the_node_followed(Holder* holder, Node* node, double* outsider) {
  ferry_copyin(holder);
  EXPECT(IS_PRESENT(node->value) && !IS_PRESENT(outsider));
  DEVICE_ONCE(holder) {
    Node* reached = holder->shaped ? holder->shaped : holder->plain;
    *reached->value += 1;
    holder->seen = holder->numbers[1];
  }
  EXPECT(*node->value == 4);
  ferry_copyout(holder);
  EXPECT(*node->value == 5 && holder->seen == (uintptr_t)outsider);
}

static void pools(void) {
  double* outsider = filled(2, 0);
  Holder* holder = calloc(1, sizeof *holder);
  holder->shaped = carve(calloc(4, sizeof(Node)), holder, outsider);
  expect_only_the_node_followed(holder, holder->shaped, outsider);

  holder->shaped = NULL;
  holder->plain = carve(calloc(4, sizeof(Node)), holder, outsider);
  ferry_add_block(holder->plain, sizeof(Node));
  expect_only_the_node_followed(holder, holder->plain, outsider);
  EXPECT_ERROR(ferry_add_block(&holder->plain->value, 8), FERRY_ERROR_ARGUMENT, "overlaps");
  EXPECT_ERROR(ferry_add_block(holder->numbers, 4096), FERRY_ERROR_ARGUMENT, "runs past the end");

  /* The name ends with its pool. */
  uintptr_t pool = (uintptr_t)holder->plain;
  free(holder->plain);
  EXPECT_ERROR(ferry_remove_block((void*)pool), FERRY_ERROR_ARGUMENT, "named no block");
}

static void untyped_and_automatic(int length) {
  double automatic[length];
  for (int i = 0; i < length; i++) automatic[i] = i;
  Node* nodes = malloc(2 * sizeof *nodes);
  nodes[0] = (Node){&nodes[1], filled(1, 1)};
  nodes[1] = (Node){NULL, filled(1, 2)};
  Holder* holder = calloc(1, sizeof *holder);
  *holder = (Holder){.payload = nodes, .automatic = automatic};
  ferry_copyin(holder);
  EXPECT(!IS_PRESENT(nodes[0].value));

  holder->has_nodes = 1;
  ferry_update_device(holder);
  DEVICE_ONCE(holder) * ((Node*)holder->payload)->next->value += holder->automatic[2]++;
  EXPECT(*nodes[1].value == 2 && automatic[2] == 2);
  ferry_update_host(holder, "payload.value");
  EXPECT(*nodes[1].value == 4 && automatic[2] == 2);
  ferry_copyout(holder);
  EXPECT(automatic[2] == 3);
}

static void mapped_pages(void) {
  enum { PAGE = 4096 };
  Node* nodes = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  nodes[0].next = &nodes[9];
  nodes[9].value = filled(1, 6);
  Holder* holder = calloc(1, sizeof *holder);
  holder->plain = nodes;
  ferry_add_block(nodes, PAGE);
  ferry_copyin(holder);
  DEVICE_ONCE(holder) holder->seen = (uintptr_t)++*holder->plain->next->value;
  EXPECT(IS_PRESENT(nodes) && *nodes[9].value == 6);

  /* Removing it is like freeing it: nothing is written there any more. */
  ferry_remove_block(nodes);
  munmap(nodes, PAGE);
  ferry_copyout(holder);
  EXPECT(holder->seen == 7 && holder->plain == nodes && !IS_PRESENT(nodes));
}

int main(int argc, char** argv) {
  (void)argv;
  pools();
  untyped_and_automatic(argc + 2);
  mapped_pages();
  return 0;
}
