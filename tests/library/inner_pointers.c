// Pointers to members, into arenas and to the ends of globals bring no more and no less than they should.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct Node {
  struct Node* next;
  FILE* log;
} Node;

typedef struct {
  int count;
  double* values;
  double weight;
} Part;

typedef struct {
  Node* head;
  Node** tail;
  Part* in_arena;
  double* begin;
  double* end;
  void* on_device;
  Part part;
} Root;

static double first_table[64];
static double second_table[64];

static void* device_memory(void) {
#ifdef _OPENACC
  return acc_malloc(64);
#else
  return omp_target_alloc(64, omp_get_default_device());
#endif
}

static void send_and_check(double* table) {
  Node* last = malloc(sizeof *last);
  *last = (Node){NULL, tmpfile()};
  Node* head = malloc(sizeof *head);
  *head = (Node){last, NULL};
  char* arena = calloc(1, 20000);
  Part* parts = (Part*)(arena + 10000);
  for (int i = 0; i < 3; i++) parts[i] = (Part){1, filled(1, 1), 0};
  Root root = {head, &last->next, parts, table, table + 64, device_memory(), {1, filled(1, 1), 0}};

  ferry_copyin(&root);
  EXPECT(!IS_PRESENT(last->log) && IS_PRESENT(parts[2].values));
  EXPECT(IS_PRESENT(table + 63) && !IS_PRESENT(root.on_device));

  table[0] = root.part.values[0] = 5;
  Root* whole = &root;
  DEVICE_ONCE(whole) whole->end[-1] = whole->part.values[0] += 1;
  ferry_update_host(&root.part);
  EXPECT(root.part.values[0] == 2 && table[0] == 5 && table[63] == 0);
  ferry_update_host(whole);
  EXPECT(table[63] == 2 && root.end == table + 64);
  ferry_delete(&root);
}

int main(void) {
  send_and_check(first_table);
  send_and_check(second_table);
  return 0;
}
