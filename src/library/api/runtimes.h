// The programming models that the program's files were built for. A file that was built for none
// borrows the functions of another. Files announce themselves from constructors, under the loader's
// lock, so this has a lock of its own.
#pragma once

#include <ferry.h>

#include <string_view>

#include "support/address.h"

namespace ferry::runtimes {

void add(const ferry_runtime_& runtime);
void remove_within(Range memory);
// The latest of this model, or null. With no model, OpenACC comes first.
const ferry_runtime_* find(std::string_view model = "");

// Whether the program has kernels, and the runtime a device to run them on.
void note_kernels();
bool has_kernels_for_a_device();

// Whether libferry is told of the directives that go to this runtime.
bool sees_directives(const ferry_runtime_& runtime);

// The function is called now, and again by take_in_new_modules if the program has loaded more.
void on_new_modules(void (*take_in)());
void take_in_new_modules();

}  // namespace ferry::runtimes
