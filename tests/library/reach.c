// What a kernel can reach is on the device, however the pointer to it is typed or placed.
// RUN: %{each-device} %s %t -pthread
// RUN: %{each-device} %s %t -pthread -O0 -no-pie
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <wchar.h>

#include "harness.h"

typedef struct {
  double* x;
} Box;

static void* volatile unrelated;

static Box* box_of(double* x) {
  Box* box = malloc(sizeof *box);
  box->x = x;
  return box;
}

typedef struct {
  int count;
  int* index;
  Box* box;
} Context;

static void untyped(void) {
  enum { COUNT = 20000 };
  Context* context = malloc(sizeof *context);
  *context = (Context){COUNT, malloc(COUNT * sizeof(int)), box_of(filled(3, 0))};
  /* Two of these integers make the address of a block. */
  for (int i = 0; i < COUNT; i++) context->index[i] = 1 + i;
  memcpy(&context->index[100], &context->box, sizeof(Box*));
  void** root = malloc(sizeof *root);
  *root = context;
  EXPECT_REACHES(root, ((Context*)*root)->box->x[2]);

  ferry_copyin(root);
  DEVICE_ONCE(root) {
    Context* own = *root;
    own->count = own->index[100];
    own->box->x = (double*)own->index;
  }
  ferry_copyout(root);
  EXPECT(context->count == context->index[100] && context->box->x == (double*)context->index);
}

typedef struct {
  int kind;
} Shape;

typedef struct {
  Shape base;
  uintptr_t key;
  double* x;
} Polygon;

static void derived(void) {
  Polygon* polygon = calloc(1, sizeof *polygon);
  Shape** scene = malloc(sizeof(Shape*));
  *scene = &polygon->base;
  ferry_copyin(scene);
  polygon->x = filled(3, 0);
  polygon->key = (uintptr_t)polygon->x;
  ferry_update_device(scene);
  DEVICE_ONCE(scene)((Polygon*)*scene)->key /= 2;
  EXPECT(IS_PRESENT(polygon->x));
  ferry_copyout(scene);
  EXPECT(polygon->key == (uintptr_t)polygon->x / 2);
  EXPECT_REACHES(scene, ((Polygon*)*scene)->x[2]);
}

typedef struct Hook {
  struct Hook* next;
} Hook;

typedef struct {
  long id;
  Hook hook;
  double* x;
} Item;

#pragma acc routine seq
static double* last_of_item(Hook* hook) {
  return ((Item*)((char*)hook - offsetof(Item, hook)))->x + 2;
}

#pragma acc routine seq
static double* last_of_tagged(Box* box, uintptr_t tag) {
  return ((Box*)((uintptr_t)box & ~tag))->x + 2;
}

static void intrusive_and_tagged(void) {
  Hook* list = calloc(1, sizeof *list);
  for (int i = 0; i < 2; i++) {
    Item* item = malloc(sizeof *item);
    *item = (Item){i, {list->next}, filled(3, 0)};
    list->next = &item->hook;
  }
  EXPECT_REACHES(list, *last_of_item(list->next->next));

  const uintptr_t tags[] = {1, 4, (uintptr_t)0xa5 << 56};
  for (int i = 0; i < 3; i++) {
    const uintptr_t tag = tags[i];
    Box** tagged = malloc(sizeof(Box*));
    *tagged = (Box*)((uintptr_t)box_of(filled(3, 0)) | tag);
    EXPECT_REACHES(tagged, *last_of_tagged(*tagged, tag));
  }
}

static void lower_bounds(void) {
  for (int n = 100; n < 104; n++) {
    for (int lower = 1; lower <= 3; lower++) {
      unrelated = filled(n, 0);
      Box* box = box_of(filled(n, 1) - lower);
      EXPECT_REACHES(box, box->x[lower + n - 1]);
    }
  }
  Item** items = malloc(sizeof(Item*));
  unrelated = filled(99, 0);
  *items = (Item*)calloc(3, sizeof(Item)) - 1;
  (*items)[3].x = filled(1 << 18, 0) - 1;
  EXPECT_REACHES(items, (*items)[3].x[1 << 18]);
}

static double first[64], second[64], third[64];
static _Thread_local double own[64];

static void outside_the_heap(int n) {
  double variable_length[n];
  variable_length[n - 1] = 0;
  double* pages = mmap(NULL, 8000, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  double* arrays[] = {first, second, third, own, variable_length, pages, (double[64]){0}};
  for (int i = 0; i < 7; i++) {
    Box* box = box_of(arrays[i]);
    EXPECT_REACHES(box, box->x[63]);
    if (i > 2) continue;
    box->x += 64;
    EXPECT_REACHES(box, box->x[-1]);
    box->x -= 65;
    EXPECT_REACHES(box, box->x[64]);
  }

  /* Unmapping is like freeing. */
  Box* box = box_of(pages);
  ferry_copyin(box);
  DEVICE_ONCE(box) box->x[0] = 1;
  munmap(pages, 8000);
  ferry_copyout(box);
  EXPECT(box->x == pages && !IS_PRESENT(pages));

  const wchar_t** text = malloc(sizeof(wchar_t*));
  *text = L"wide";
  ferry_copyin(text);
  EXPECT(IS_PRESENT(*text + 4));
  ferry_delete(text);
}

static void* use_the_device(void* given) {
  Box* boxes = given;
  EXPECT_REACHES(boxes, boxes[0].x[63]);
  EXPECT_REACHES(boxes, boxes[1].x[63]);
  return NULL;
}

static void* lend_own_data(void* unused) {
  double on_stack[64] = {0};
  Box boxes[] = {{on_stack}, {own}};
  pthread_t worker;
  pthread_create(&worker, NULL, use_the_device, boxes);
  pthread_join(worker, NULL);
  EXPECT(on_stack[63] == 1);
  return unused;
}

int main(int argc, char** argv) {
  (void)argv;
  untyped();
  derived();
  intrusive_and_tagged();
  lower_bounds();
  outside_the_heap(63 + argc);
  lend_own_data(NULL);
  pthread_t owner;
  pthread_create(&owner, NULL, lend_own_data, NULL);
  pthread_join(owner, NULL);
  return 0;
}
