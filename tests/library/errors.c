// A failure names its cause, the member path and the remedy, and leaves everything as it was.
// RUN: gcc %{acc} %s %{checked-libferry} -o %t && ferry run --memory 1M %t | FileCheck %s
// RUN: gcc %{omp} %s %{checked-libferry} -o %t && ferry run --memory 1M %t | FileCheck %s

// RUN: not ferry run %t no-handler 2>&1 | FileCheck %s --check-prefix=FATAL
// FATAL: errors.c:{{[0-9]+}}: error: ferry_copyout(mesh): the root is not mapped

// RUN: gcc %{acc} -g0 %s %{checked-libferry} -o %t
// RUN: not ferry run %t 2>&1 | FileCheck %s --check-prefix=NO-DEBUG
// RUN: gcc %{acc} -g0 -g1 %s %{checked-libferry} -o %t
// RUN: not ferry run %t 2>&1 | FileCheck %s --check-prefix=NO-DEBUG
// NO-DEBUG: there is no debug information for this call{{.*}}Compile the file with -g

// RUN: gcc %{acc} %s -l:libjemalloc.so.2 %{checked-libferry} -o %t
// RUN: not ferry run %t 2>&1 | FileCheck %s --check-prefix=ALLOCATOR
// ALLOCATOR: the program's malloc is not libferry's{{.*}}before any other allocator
#include "harness.h"

struct Triangle;
typedef struct {
  double* state;
  struct Triangle* tri;
} Cell;
typedef struct {
  Cell* cell;
} Mesh;

enum { CELLS = 20, TOO_MANY = 200000 };

static void print_error(ferry_status status, const char* message, void* prefix) {
  printf("%s %d: %s\n", (const char*)prefix, status, message);
}

static double first_on_device(Mesh* mesh) {
  double sum = 0;
  DEVICE_SUM(mesh, sum)
  for (int i = 0; i < 1; i++) sum += mesh->cell[i].state[0];
  return sum;
}

static void bad_roots(Mesh* mesh) {
  // CHECK: handled 4: {{.*}}ferry_update_host(mesh): the root is not mapped{{.*}}Call ferry_copyin
  EXPECT(ferry_update_host(mesh) == FERRY_ERROR_NOT_MAPPED);
  EXPECT(ferry_update_device(mesh) == FERRY_ERROR_NOT_MAPPED);
  EXPECT(ferry_delete(mesh) == FERRY_ERROR_NOT_MAPPED);
  // CHECK: the root is null
  EXPECT(ferry_copyin((Mesh*)NULL) == FERRY_ERROR_ARGUMENT);
  // CHECK: Cast it to a pointer to its data
  EXPECT(ferry_copyin((void*)mesh) == FERRY_ERROR_ARGUMENT);
  // CHECK: the type 'Triangle' is only declared
  EXPECT(ferry_copyin((struct Triangle*)mesh) == FERRY_ERROR_TYPE);
}

static void failed_copyin(Mesh* mesh) {
  mesh->cell[12].tri = malloc(8);
  // CHECK: ferry_copyin(mesh): mesh->cell[12].tri: the type 'Triangle' is only declared{{.*}}-g
  EXPECT(ferry_copyin(mesh) == FERRY_ERROR_TYPE);
  mesh->cell[12].tri = NULL;

  double* state = mesh->cell[3].state;
  DATA_REGION(state [0:2]) {
    // CHECK: mesh->cell[3].state: the program has mapped only a part of this block of 32 bytes
    EXPECT(ferry_copyin(mesh) == FERRY_ERROR_PARTIALLY_PRESENT);
  }
  mesh->cell[3].state = filled(TOO_MANY, 0);
  // CHECK: the device has no room for {{[0-9]+}} more bytes. Unmap other data
  EXPECT(ferry_copyin(mesh) == FERRY_ERROR_DEVICE_MEMORY);
  mesh->cell[3].state = state;
  EXPECT(!IS_PRESENT(mesh) && !IS_PRESENT(mesh->cell));
}

static void failed_update(Mesh* mesh) {
  // CHECK: no member 'stat' for the path "cell.stat". The members there are: state, tri
  EXPECT(ferry_update_host(mesh, "cell.state,cell.stat") == FERRY_ERROR_ARGUMENT);
  double* state = mesh->cell[0].state;
  mesh->cell[0].state = filled(TOO_MANY, 5);
  EXPECT(ferry_update_device(mesh) == FERRY_ERROR_DEVICE_MEMORY);
  EXPECT(IS_PRESENT(state) && !IS_PRESENT(mesh->cell[0].state) && first_on_device(mesh) == 1);

  mesh->cell = calloc(CELLS, sizeof(Cell));
  // CHECK: mesh->cell: this block is not on the device
  EXPECT(ferry_update_device(mesh, "cell.state") == FERRY_ERROR_NOT_MAPPED);
}

int main(int argc, char** argv) {
  (void)argv;
  Mesh* mesh = malloc(sizeof *mesh);
  mesh->cell = calloc(CELLS, sizeof(Cell));
  for (int i = 0; i < CELLS; i++) mesh->cell[i].state = filled(4, 1);
  if (argc > 1) ferry_copyout(mesh);

  ferry_set_error_handler(print_error, "handled");
  bad_roots(mesh);
  failed_copyin(mesh);
  EXPECT(ferry_copyin(mesh) == FERRY_OK);
  failed_update(mesh);
  return ferry_delete(mesh);
}
