// A kernel links the device's copies, and the host goes on using its own links.
// RUN: %{passes omp}
struct node { int value; struct node *next; };

int main(void) {
  struct node second = {2, 0}, first = {1, &second}, *head = &first, *tail = &second;
  int sum = 0;
#pragma omp target data map(to: head[0:1], tail[0:1])
  {
#pragma omp target
    head->next = tail;
#pragma omp target map(tofrom: sum)
    sum = head->value + head->next->value;
    sum += head->next->value;
  }
  return sum != 5;
}
