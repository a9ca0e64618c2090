// Once the search has moved on, or the member is set anew, it no longer names the block sought.
// RUN: ferry check %s
#include <stdlib.h>

struct node {
  double* block;
  struct node* next;
};

void free_successor(struct node* n, double* kept) {
  while (n && n->block != kept) n = n->next;
  n = n->next;
  free(n->block);
#pragma acc exit data delete(kept[0:8])
}

void free_replacement(struct node* n, struct node* twin, double* kept, double* other) {
  while (n && n->block != kept) n = n->next;
  twin->block = other;
  free(n->block);
#pragma acc exit data delete(kept[0:8])
}
