// What the checker knows about code that it does not read: the C and C++ libraries, the OpenACC
// and OpenMP runtimes, and libferry.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {

struct Call {
  Call(const clang::CallExpr* code, ir::Node result);

  const clang::CallExpr* code;
  const clang::FunctionDecl* callee;
  std::string name;
  const clang::Expr* self = nullptr;
  std::vector<const clang::Expr*> arguments;
  ir::Node result;  // where a returned struct goes
};

// library.cpp
std::optional<ir::Node> lower_known_call(FunctionBuilder& builder, const Call& call);
bool is_host_only(const clang::FunctionDecl* function);

// Whether it is simple enough to be lowered from the library's own source, as std::array is.
bool is_transparent(const clang::NamedDecl* declaration);

// An argument to a library function of which only the signature is known. `all` are the call's.
ir::Node library_argument(FunctionBuilder& builder, const clang::Expr* value,
                          const clang::FunctionDecl* callee,
                          llvm::ArrayRef<const clang::Expr*> all = {});

// The address of an object, as a library's code gets it. A string, a stream or the like holds nothing
// that is followed, so its address is hidden, and the call leaves the struct around it alone.
ir::Node library_object(ir::Node address, clang::QualType type);

// algorithms.cpp
std::optional<ir::Node> lower_algorithm(FunctionBuilder& builder, const Call& call);

// Whether it works on a range, and keeps no address, as std::transform does.
bool is_algorithm(const clang::FunctionDecl* function);

// complex.cpp: std::complex, which is lowered as one number
bool is_complex(clang::QualType type);
std::optional<ir::Node> lower_complex_call(FunctionBuilder& builder, const Call& call);
ir::Node construct_complex(FunctionBuilder& builder, ir::Node address,
                           const clang::CXXConstructExpr* code);

// callables.cpp: std::function
std::optional<ir::Node> construct_callable(FunctionBuilder& builder, const ir::Node& address,
                                           const clang::CXXConstructExpr* code);
std::optional<ir::Node> lower_callable_call(FunctionBuilder& builder, const Call& call);

// inputs.cpp: the calls by which a program reads its options
std::optional<ir::Node> lower_input_call(FunctionBuilder& builder, const Call& call);

// runtime_calls.cpp
std::optional<ir::Node> lower_runtime_call(FunctionBuilder& builder, const Call& call);

// Whether an OpenMP device number stands for the host.
bool is_host_device(const clang::Expr* device);

// holders.cpp: library classes that begin with a pointer to their elements
struct Holder {
  enum class Kind : std::uint8_t { kNone, kVector, kUniquePointer, kSharedPointer, kIterator };
  Kind kind = Kind::kNone;
  clang::QualType element;
  bool holds_array = false;
  bool is_valarray = false;  // a vector with other methods

  // Those of the program's own allocator, if it has one.
  const clang::FunctionDecl* allocate = nullptr;
  const clang::FunctionDecl* deallocate = nullptr;

  explicit operator bool() const { return kind != Kind::kNone; }
};

inline constexpr std::int64_t kVectorCountOffset = 8;

Holder holder_of(clang::QualType type);
std::optional<ir::Node> construct_holder(FunctionBuilder& builder, const ir::Node& address,
                                         const clang::CXXConstructExpr* code);
ir::Node read_elements(FunctionBuilder& builder, ir::Node address, const Holder& holder,
                       const ir::Span& span);
ir::Node destroy_holder(FunctionBuilder& builder, ir::Node address, const Holder& holder,
                        const ir::Span& span);
std::optional<ir::Node> lower_holder_call(FunctionBuilder& builder, const Call& call);
ir::Node construct_default(FunctionBuilder& builder, ir::Node address, clang::QualType type,
                           const ir::Span& span);
ir::Node delete_object(FunctionBuilder& builder, const ir::Node& address, clang::QualType type,
                       bool is_array, const ir::Span& span);

// Whether it is a pointer or a vector's iterator, and the address that such a one holds.
bool is_position(const clang::Expr* value);
ir::Node position(FunctionBuilder& builder, const clang::Expr* iterator);

}  // namespace ferry::frontend
