// Interior and one-past-the-end pointers, flexible members, packed structs and inner arrays.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  int count;
  double* rows[];
} Ragged;

typedef struct __attribute__((packed)) {
  char tag;
  double* value;
} Packed;

typedef struct Hook {
  struct Hook* next;
} Hook;

typedef struct {
  double weight;
  Hook hook;
  double* value;
} Item;

enum { ROWS = 7, PACKED = 300000, TABLE = 100, ITEMS = 500 };

typedef struct {
  double* middle;
  double* end;
  Hook* hooks;
  Item* items;
  Ragged* ragged;
  Packed* packed;
  double* table[TABLE];
  double (*grid)[4];
  void* bytes;
  double* empty;
} Forms;

static Forms* build(void) {
  Forms* forms = calloc(1, sizeof *forms);
  forms->middle = filled(3000, 1) + 1500;
  forms->end = filled(6, 2) + 6;
  forms->items = calloc(ITEMS, sizeof(Item));
  for (int i = 0; i < ITEMS; i++) {
    forms->items[i] = (Item){i + 0.5, {forms->hooks}, filled(1, 3)};
    forms->hooks = &forms->items[i].hook;
  }
  forms->ragged = malloc(sizeof(Ragged) + ROWS * sizeof(double*));
  for (int i = 0; i < ROWS; i++) forms->ragged->rows[i] = filled(i + 1, 4);
  forms->packed = malloc(PACKED * sizeof(Packed));
  double* shared = filled(PACKED, 5);
  for (int i = 0; i < PACKED; i++) forms->packed[i] = (Packed){'p', shared + i};
  for (int i = 0; i < TABLE; i++) forms->table[i] = filled(2, 6);
  forms->grid = (double (*)[4])filled(12, 7);
  forms->bytes = filled(2, 8);
  forms->empty = filled(0, 0);
  return forms;
}

// Adds to one number behind each pointer, and returns their sum.
#pragma acc routine seq
static double add(Forms* forms, double amount) {
  double sum = (forms->middle[-1500] += amount) + (forms->end[-1] += amount);
  for (Hook* hook = forms->hooks; hook; hook = hook->next) {
    sum += ((Item*)((char*)hook - offsetof(Item, hook)))->value[0] += amount;
  }
  for (int i = 0; i < ROWS; i++) sum += forms->ragged->rows[i][i] += amount;
  for (int i = 0; i < PACKED; i++) sum += *forms->packed[i].value += amount;
  for (int i = 0; i < TABLE; i++) sum += forms->table[i][1] += amount;
  return sum + (forms->grid[2][3] += amount) + (((double*)forms->bytes)[1] += amount);
}

int main(void) {
  Forms* forms = build();
  const Forms links = *forms;
  double before = add(forms, 0);

  ferry_copyin(forms);
  DEVICE_ONCE(forms)
  add(forms, 1);
  EXPECT(add(forms, 0) == before);
  ferry_copyout(forms);

  EXPECT(add(forms, 0) == before + 4 + ITEMS + ROWS + PACKED + TABLE);
  EXPECT(forms->middle == links.middle && forms->end == links.end && forms->empty == links.empty);
  return 0;
}
