// Types and shapes may come from a library that is opened late, and closed while its data is mapped.
// RUN: gcc %{acc} -O2 -shared -fPIC %S/Inputs/plugin_model.c %{checked-libferry} -o %t.so
// RUN: gcc %{acc} -O2 %s %{checked-libferry} -o %t && ferry run %t %t.so
#include <dlfcn.h>

#include "harness.h"

typedef struct {
  struct Model* model;
  double* own;
} Driver;

int main(int argc, char** argv) {
  Driver* driver = malloc(sizeof *driver);
  *driver = (Driver){NULL, filled(1, 1)};
  ferry_copyin(driver);

  void* library = dlopen(argv[argc - 1], RTLD_NOW);
  EXPECT(library);
  struct Model* (*new_model)(void) = dlsym(library, "new_model");
  void (*advance)(struct Model*) = dlsym(library, "advance");
  double (*last_value)(const struct Model*) = dlsym(library, "last_value");
  driver->model = new_model();
  ferry_update_device(driver);
  advance(driver->model);
  EXPECT(last_value(driver->model) == 10);
  ferry_update_host(driver);
  EXPECT(last_value(driver->model) == 14);

  dlclose(library);
  DEVICE_ONCE(driver)* driver->own = 2;
  ferry_copyout(driver);
  EXPECT(*driver->own == 2 && !IS_PRESENT(driver->model));
  return 0;
}
