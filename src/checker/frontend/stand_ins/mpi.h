/* The core of MPI, for the checker alone. Any other MPI name is declared when a file turns out to
 * use it. */
#ifndef MPI_INCLUDED
#define MPI_INCLUDED
#pragma clang system_header

#include <stddef.h>

#define MPI_VERSION 3
#define MPI_SUBVERSION 1

#ifdef __cplusplus
#define FERRY_ANY_ARGUMENTS_ ...
extern "C" {
#elif __STDC_VERSION__ > 201710L
#define FERRY_ANY_ARGUMENTS_ ...
#else
#define FERRY_ANY_ARGUMENTS_
#endif

typedef long MPI_Comm, MPI_Datatype, MPI_Op, MPI_Request, MPI_Info, MPI_Group, MPI_Win, MPI_File;
typedef long MPI_Errhandler, MPI_Aint;
typedef long long MPI_Offset, MPI_Count;
typedef int MPI_Fint;
typedef void MPI_User_function(void*, void*, int*, MPI_Datatype*);
typedef struct MPI_Status {
  int MPI_SOURCE, MPI_TAG, MPI_ERROR;
} MPI_Status;

/* clang-format off */
enum {
  MPI_SUCCESS = 0, MPI_ANY_SOURCE = -1, MPI_ANY_TAG = -1, MPI_PROC_NULL = -2, MPI_UNDEFINED = -3,
  MPI_MAX_PROCESSOR_NAME = 256, MPI_MAX_ERROR_STRING = 256, MPI_MAX_OBJECT_NAME = 64,
  MPI_MAX_LIBRARY_VERSION_STRING = 256, MPI_MAX_INFO_KEY = 36, MPI_MAX_INFO_VAL = 256,
  MPI_THREAD_SINGLE = 0, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE,
  MPI_COMM_WORLD, MPI_COMM_SELF, MPI_COMM_NULL, MPI_COMM_TYPE_SHARED, MPI_INFO_NULL,
  MPI_REQUEST_NULL, MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX, MPI_MINLOC, MPI_MAXLOC, MPI_LAND,
  MPI_LOR, MPI_BAND, MPI_BOR, MPI_ORDER_C, MPI_ORDER_FORTRAN,
  MPI_2INT, MPI_FLOAT_INT, MPI_DOUBLE_INT, MPI_LONG_INT, MPI_DATATYPE_NULL,
  /* A basic datatype's handle is 1000 times its size, plus a serial number. */
  MPI_CHAR = 1000, MPI_SIGNED_CHAR, MPI_UNSIGNED_CHAR, MPI_BYTE, MPI_PACKED, MPI_INT8_T,
  MPI_UINT8_T, MPI_C_BOOL, MPI_CXX_BOOL,
  MPI_SHORT = 2000, MPI_UNSIGNED_SHORT, MPI_INT16_T, MPI_UINT16_T,
  MPI_INT = 4000, MPI_UNSIGNED, MPI_FLOAT, MPI_INT32_T, MPI_UINT32_T, MPI_INTEGER, MPI_REAL,
  MPI_REAL4,
  MPI_LONG = 8000, MPI_UNSIGNED_LONG, MPI_LONG_LONG, MPI_LONG_LONG_INT, MPI_UNSIGNED_LONG_LONG,
  MPI_DOUBLE, MPI_INT64_T, MPI_UINT64_T, MPI_C_COMPLEX, MPI_C_FLOAT_COMPLEX, MPI_REAL8,
  MPI_DOUBLE_PRECISION,
  MPI_LONG_DOUBLE = 16000, MPI_C_DOUBLE_COMPLEX, MPI_DOUBLE_COMPLEX
};
/* clang-format on */

extern void* const MPI_IN_PLACE;
#define MPI_BOTTOM ((void*)0)
#define MPI_STATUS_IGNORE ((MPI_Status*)0)
#define MPI_STATUSES_IGNORE ((MPI_Status*)0)

double MPI_Wtime(void);
double MPI_Wtick(void);
__attribute__((noreturn)) int MPI_Abort(MPI_Comm, int);

int MPI_Init(FERRY_ANY_ARGUMENTS_);
int MPI_Init_thread(FERRY_ANY_ARGUMENTS_);
int MPI_Initialized(FERRY_ANY_ARGUMENTS_);
int MPI_Finalize(FERRY_ANY_ARGUMENTS_);
int MPI_Comm_rank(FERRY_ANY_ARGUMENTS_);
int MPI_Comm_size(FERRY_ANY_ARGUMENTS_);
int MPI_Comm_split(FERRY_ANY_ARGUMENTS_);
int MPI_Comm_split_type(FERRY_ANY_ARGUMENTS_);
int MPI_Comm_dup(FERRY_ANY_ARGUMENTS_);
int MPI_Comm_free(FERRY_ANY_ARGUMENTS_);
int MPI_Get_processor_name(FERRY_ANY_ARGUMENTS_);
int MPI_Barrier(FERRY_ANY_ARGUMENTS_);
int MPI_Send(FERRY_ANY_ARGUMENTS_);
int MPI_Ssend(FERRY_ANY_ARGUMENTS_);
int MPI_Isend(FERRY_ANY_ARGUMENTS_);
int MPI_Recv(FERRY_ANY_ARGUMENTS_);
int MPI_Irecv(FERRY_ANY_ARGUMENTS_);
int MPI_Sendrecv(FERRY_ANY_ARGUMENTS_);
int MPI_Sendrecv_replace(FERRY_ANY_ARGUMENTS_);
int MPI_Wait(FERRY_ANY_ARGUMENTS_);
int MPI_Waitall(FERRY_ANY_ARGUMENTS_);
int MPI_Waitany(FERRY_ANY_ARGUMENTS_);
int MPI_Test(FERRY_ANY_ARGUMENTS_);
int MPI_Testall(FERRY_ANY_ARGUMENTS_);
int MPI_Probe(FERRY_ANY_ARGUMENTS_);
int MPI_Get_count(FERRY_ANY_ARGUMENTS_);
int MPI_Bcast(FERRY_ANY_ARGUMENTS_);
int MPI_Reduce(FERRY_ANY_ARGUMENTS_);
int MPI_Allreduce(FERRY_ANY_ARGUMENTS_);
int MPI_Gather(FERRY_ANY_ARGUMENTS_);
int MPI_Gatherv(FERRY_ANY_ARGUMENTS_);
int MPI_Allgather(FERRY_ANY_ARGUMENTS_);
int MPI_Allgatherv(FERRY_ANY_ARGUMENTS_);
int MPI_Scatter(FERRY_ANY_ARGUMENTS_);
int MPI_Scatterv(FERRY_ANY_ARGUMENTS_);
int MPI_Alltoall(FERRY_ANY_ARGUMENTS_);
int MPI_Alltoallv(FERRY_ANY_ARGUMENTS_);
int MPI_Cart_create(FERRY_ANY_ARGUMENTS_);
int MPI_Cart_coords(FERRY_ANY_ARGUMENTS_);
int MPI_Cart_shift(FERRY_ANY_ARGUMENTS_);
int MPI_Dims_create(FERRY_ANY_ARGUMENTS_);
int MPI_Type_contiguous(FERRY_ANY_ARGUMENTS_);
int MPI_Type_vector(FERRY_ANY_ARGUMENTS_);
int MPI_Type_commit(FERRY_ANY_ARGUMENTS_);
int MPI_Type_free(FERRY_ANY_ARGUMENTS_);

#ifdef __cplusplus
}
#endif
#endif
