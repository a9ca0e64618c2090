// The procedures of module ferry, as gfortran calls them. They choose the programming model, and
// leave the rest to libferry.
#include <ferry.h>
#include <link.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtimes.h"

namespace {

// The names of all that a program or library imports or exports.
std::string_view dynamic_names(const dl_phdr_info& module) {
  const std::span headers(module.dlpi_phdr, module.dlpi_phnum);
  const auto dynamic = std::ranges::find(headers, PT_DYNAMIC, &ElfW(Phdr)::p_type);
  if (dynamic == headers.end()) return {};
  uintptr_t start = 0;
  size_t size = 0;
  const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(module.dlpi_addr + dynamic->p_vaddr);
  for (; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) start = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  // The loader leaves this relative where it cannot write, as in the kernel's own module.
  if (start < module.dlpi_addr) start += module.dlpi_addr;
  return {reinterpret_cast<const char*>(start), size};
}

int note_model(dl_phdr_info* module, size_t /*size*/, void* result) {
  auto& runtime = *static_cast<const ferry_runtime_**>(result);
  const std::string_view names = dynamic_names(*module);
  const auto has = [&](std::string_view name) { return names.find(name) != names.npos; };
  if (has("GOMP_PLUGIN_") || has("ferry_call_fortran_")) return 0;  // a runtime, or one of ours
  if (has("OACC_2.")) {
    runtime = openacc_runtime();
    return 1;
  }
  if (has("GOMP_target") || has("omp_target_")) runtime = openmp_runtime();
  return 0;
}

// The model that the program offloads with, OpenACC first. Null if it has no device code.
const ferry_runtime_* program_runtime() {
  static const ferry_runtime_* runtime = [] {
    const ferry_runtime_* found = nullptr;
    dl_iterate_phdr(note_model, static_cast<void*>(&found));
    return found;
  }();
  return runtime;
}

// Inlined, so that the return address is the user's.
[[gnu::always_inline]] inline void call(ferry_operation_ operation, const void* root,
                                        const char* members, size_t members_length, int32_t* stat,
                                        char* errmsg, size_t errmsg_length) {
  const std::string paths = members ? std::string(members, members_length) : "";
  ferry_call_fortran_(program_runtime(), operation, root, members ? paths.c_str() : nullptr, stat,
                      errmsg, errmsg ? errmsg_length : 0, __builtin_return_address(0));
}

}  // namespace

// The lengths of character arguments follow all the others.
extern "C" {

FERRY_EXPORT_ void ferry_copyin_(const void* root, int32_t* stat, char* errmsg, size_t length) {
  call(FERRY_COPYIN_, root, nullptr, 0, stat, errmsg, length);
}

FERRY_EXPORT_ void ferry_copyout_(const void* root, int32_t* stat, char* errmsg, size_t length) {
  call(FERRY_COPYOUT_, root, nullptr, 0, stat, errmsg, length);
}

FERRY_EXPORT_ void ferry_delete_(const void* root, int32_t* stat, char* errmsg, size_t length) {
  call(FERRY_DELETE_, root, nullptr, 0, stat, errmsg, length);
}

FERRY_EXPORT_ void ferry_print_unfollowed_(const void* root, int32_t* stat, char* errmsg,
                                           size_t length) {
  call(FERRY_PRINT_UNFOLLOWED_, root, nullptr, 0, stat, errmsg, length);
}

FERRY_EXPORT_ void ferry_update_device_(const void* root, const char* members, int32_t* stat,
                                        char* errmsg, size_t members_length, size_t length) {
  call(FERRY_UPDATE_DEVICE_, root, members, members_length, stat, errmsg, length);
}

FERRY_EXPORT_ void ferry_update_host_(const void* root, const char* members, int32_t* stat,
                                      char* errmsg, size_t members_length, size_t length) {
  call(FERRY_UPDATE_HOST_, root, members, members_length, stat, errmsg, length);
}

}  // extern "C"
