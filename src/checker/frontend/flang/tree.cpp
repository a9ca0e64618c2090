#include "checker/frontend/flang/tree.h"

namespace ferry::frontend::fortran {
namespace {

void collect(const Tree& tree, std::string_view wanted, std::vector<const Tree*>& found) {
  for (const Tree& child : tree.children) {
    if (child.is(wanted)) {
      found.push_back(&child);
    } else {
      collect(child, wanted, found);
    }
  }
}

}  // namespace

const Tree* Tree::child(std::string_view wanted) const {
  for (const Tree& candidate : children) {
    if (candidate.is(wanted)) return &candidate;
  }
  return nullptr;
}

const Tree* Tree::find(std::string_view wanted) const {
  for (const Tree& candidate : children) {
    if (const Tree* found = candidate.is(wanted) ? &candidate : candidate.find(wanted))
      return found;
  }
  return nullptr;
}

std::vector<const Tree*> Tree::all(std::string_view wanted) const {
  std::vector<const Tree*> found;
  for (const Tree& candidate : children) {
    if (candidate.is(wanted)) found.push_back(&candidate);
  }
  return found;
}

std::vector<const Tree*> Tree::find_all(std::string_view wanted) const {
  std::vector<const Tree*> found;
  collect(*this, wanted, found);
  return found;
}

}  // namespace ferry::frontend::fortran
