/* A doubly linked ring far deeper than any call stack. */
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct Link {
  struct Link *next, *previous;
  double weight;
} Link;

int main(void) {
  enum { LINKS = 1000000 };
  Link *first = malloc(sizeof *first), *last = first;
  first->weight = 0;
  for (int i = 1; i < LINKS; i++) {
    Link* link = malloc(sizeof *link);
    *link = (Link){NULL, last, i % 10};
    last = last->next = link;
  }
  last->next = first, first->previous = last;

  ferry_copyin(first);
  last->weight = 1000;
  double sum = 0;
  DEVICE_SUM(first, sum)
  for (int once = 0; once < 1; once++)
    for (Link* link = first->previous; link != first; link = link->previous) sum += link->weight;
  ferry_delete(first);

  EXPECT(sum == 4.5 * LINKS);
  EXPECT(last->weight == 1000 && !IS_PRESENT(last));
  return 0;
}
