/* libferry deep-copies a pointer graph to an OpenACC or OpenMP device in one call.
 *
 * Compile with -g, and with the OpenACC or OpenMP flag. A root is a typed pointer into the heap,
 * the stack or a global. Any thread may call. Where host and device share memory, the calls do
 * nothing and succeed.
 *
 * Names that end in an underscore are not part of the interface. */
#ifndef FERRY_H
#define FERRY_H

#include <stdio.h>

#include "ferry/runtime.h"

/* With both models on, OpenMP is taken to be for host threads, unless FERRY_USE_OPENMP is set. */
#if defined(_OPENACC) && !defined(FERRY_USE_OPENMP)
#include "ferry/openacc.h"
#elif defined(_OPENMP)
#include "ferry/openmp.h"
#else
#define FERRY_RUNTIME_ NULL
#endif

/* Maps and sends everything reachable from root. A block that is present is linked to, not sent. */
#define ferry_copyin(root) FERRY_CALL_(FERRY_COPYIN_, NULL, root, NULL, ~)

/* Undoes one ferry_copyin(root). The blocks that nothing else holds come back and are unmapped. */
#define ferry_copyout(root) FERRY_CALL_(FERRY_COPYOUT_, NULL, root, NULL, ~)

/* Like ferry_copyout, but brings nothing back. */
#define ferry_delete(root) FERRY_CALL_(FERRY_DELETE_, NULL, root, NULL, ~)

/* ferry_update_device(root) makes the device's graph equal to the host's, changed links included.
 * ferry_update_device(root, "cell.state,time") sends only these members and what they reach. */
#define ferry_update_device(...) FERRY_CALL_(FERRY_UPDATE_DEVICE_, NULL, __VA_ARGS__, NULL, ~)

/* The reverse of ferry_update_device. Links that a kernel changed come back as host addresses. */
#define ferry_update_host(...) FERRY_CALL_(FERRY_UPDATE_HOST_, NULL, __VA_ARGS__, NULL, ~)

/* Lists on a stream, by member, the pointers that a copy of root would not follow. */
#define ferry_print_unfollowed(root, stream) \
  FERRY_CALL_(FERRY_PRINT_UNFOLLOWED_, stream, root, NULL, ~)

#ifdef __cplusplus
extern "C" {
#endif

/* What each of the calls above returns. */
typedef enum ferry_status {
  FERRY_OK = 0,
  FERRY_ERROR_ARGUMENT = 1,          /* a null or untyped root, or a member that does not exist */
  FERRY_ERROR_DEBUG_INFO = 2,        /* the caller was not compiled with -g */
  FERRY_ERROR_TYPE = 3,              /* a type is only declared, or cannot be followed */
  FERRY_ERROR_NOT_MAPPED = 4,        /* no ferry_copyin came before */
  FERRY_ERROR_PARTIALLY_PRESENT = 5, /* the program has mapped only a part of a block */
  FERRY_ERROR_DEVICE_MEMORY = 6,
  FERRY_ERROR_HOST_MEMORY = 7,
  FERRY_ERROR_DEVICE = 8,   /* the runtime or the driver refused a call */
  FERRY_ERROR_ALLOCATOR = 9 /* another malloc is ahead of libferry's */
} ferry_status;

typedef void (*ferry_error_handler)(ferry_status status, const char* message, void* context);

/* A call that fails prints why and ends the program. With a handler, it calls that instead and
 * returns its status. A null handler restores the default. */
FERRY_EXPORT_ void ferry_set_error_handler(ferry_error_handler handler, void* context);

/* What follows serves the macros above. */

enum ferry_operation_ {
  FERRY_COPYIN_,
  FERRY_COPYOUT_,
  FERRY_DELETE_,
  FERRY_UPDATE_DEVICE_,
  FERRY_UPDATE_HOST_,
  FERRY_PRINT_UNFOLLOWED_
};

/* One record, since arguments on the stack would shift the caller's variables from where its debug
 * information has them. New members go at the end. */
typedef struct ferry_request_ {
  size_t size; /* of this struct, as the caller was compiled */
  const ferry_runtime_* runtime;
  enum ferry_operation_ operation;
  const volatile void* root;
  const void* type_tag; /* a static variable, whose debug information names the root's type */
  size_t root_size;     /* sizeof(root), for the extent of a variable-length array */
  const char* members;
  FILE* stream;
  const char* root_text;
  const char* file;
  int line;
} ferry_request_;

FERRY_EXPORT_ ferry_status ferry_call_(const ferry_request_* request);

/* Serves module ferry. root is gfortran's description of the argument; stat and errmsg may be null. */
FERRY_EXPORT_ void ferry_call_fortran_(const ferry_runtime_* runtime, int operation,
                                       const void* root, const char* members, int* stat,
                                       char* errmsg, size_t errmsg_length,
                                       const void* return_address);

#ifdef __cplusplus
}

template <typename Object>
static const void* ferry_type_tag_(Object* /*root*/) {
  static Object** ferry_root_type_;
  return &ferry_root_type_;
}

static inline ferry_status ferry_forward_(const ferry_request_& request) {
  return ferry_call_(&request);
}

#define FERRY_CALL_(operation, stream, root, members, ...)                                       \
  ferry_forward_({sizeof(ferry_request_), FERRY_RUNTIME_, operation, root,                       \
                  ferry_type_tag_(true ? nullptr : (root)), 0, members, stream, #root, __FILE__, \
                  __LINE__})
#else
#define FERRY_CALL_(operation, stream, root, members, ...)                                      \
  __extension__({                                                                               \
    static __typeof__(root)* ferry_root_type_;                                                  \
    ferry_call_(&(ferry_request_){sizeof(ferry_request_), FERRY_RUNTIME_, operation, root,      \
                                  &ferry_root_type_, sizeof *ferry_root_type_, members, stream, \
                                  #root, __FILE__, __LINE__});                                  \
  })
#endif

#endif
