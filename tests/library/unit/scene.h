// The data of a small simulation: two patches, which lie in memory in one of several ways. Two scenes
// that are made from one seed are twins: alike in all but their addresses.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <random>
#include <span>
#include <vector>

namespace ferry::test {

struct Cell {
  long mass = 0;
  long heat = 0;
  long colour = 0;
};

struct Patch {
  long step = 0;
  long time = 0;
  long label = 0;  // only the host uses it
  long* u = nullptr;
  long* v = nullptr;
  Cell* cells = nullptr;
  long* scratch = nullptr;  // policy create
  long* table = nullptr;    // policy copyin
  long* result = nullptr;   // policy copyout
  long* log = nullptr;      // policy skip
  long* stale = nullptr;    // dangles, perhaps into a block that now has another owner
};

inline constexpr int kPatches = 2;

// The parts of a patch that the program reads and writes apart from each other.
enum Field : uint8_t {
  kStep,
  kTime,
  kU,
  kV,
  kEvenMass,  // the mass of cells 0, 2, 4 and so on
  kOddMass,
  kEvenHeat,
  kOddHeat,
  kScratch,
  kTable,
  kResult,
  kLog,
  kFields,
};

inline bool is_in_cells(Field field) {
  return field >= kEvenMass && field <= kOddHeat;
}

struct Variable {
  int patch;
  Field field;

  bool operator==(const Variable&) const = default;
};

// These run on either side.
#pragma acc routine seq
long& element(Patch& patch, Field field, size_t index);
// Adds the amount to the elements first, first + stride and so on.
#pragma acc routine seq
void increase(Patch& patch, Field field, size_t first, size_t stride, size_t end, long amount);
// No two elements get the same value, nor do two calls with different stamps give one.
#pragma acc routine seq
void overwrite(Patch& patch, Field field, size_t length, long stamp);
#pragma acc routine seq
uint64_t checksum(Patch& patch, Field field, size_t length);

struct Layout {
  enum class Roots : uint8_t { kApart, kMembers, kElements, kInArena };
  // Of u and v, and of the cells too where the blocks are named.
  enum class Arrays : uint8_t { kApart, kArena, kNamedPool, kNamedPages };

  Roots roots;
  Arrays arrays;

  bool has_pool() const { return arrays == Arrays::kArena || arrays == Arrays::kNamedPool; }
  bool has_roots_in_unnamed_arena() const {
    return roots == Roots::kInArena && arrays == Arrays::kArena;
  }
  // Whether the two patches' graphs have a block in common.
  bool overlaps() const { return roots != Roots::kApart || has_pool(); }
};

class Scene {
 public:
  Scene(Layout layout, unsigned seed);
  ~Scene();

  Patch* patch(int index) const { return patches_[index]; }
  size_t length(Variable variable) const { return lengths_[variable.patch][variable.field]; }
  size_t cell_count(int patch) const { return 2 * length({patch, kEvenMass}); }
  uint64_t checksum(Variable variable) const;

  // What lies beside the patches' data, or under their stale pointers. Only the host uses it.
  void change_bystanders();
  std::vector<long> bystanders() const;

  // Gives u, v or the log a new block with the same contents.
  void reallocate(Variable array);
  // Follows a swap of u and v.
  void swap_lengths(int patch) { std::swap(lengths_[patch][kU], lengths_[patch][kV]); }
  // Frees the block that the stale pointer leads to. Another owner may get its address.
  void leave_dangling(int patch);

 private:
  struct Simulation;

  size_t pick(size_t least, size_t most) { return least + random_() % (most - least + 1); }
  void choose_lengths(int patch);
  void reserve_arena();
  void place_roots();
  void place_arrays(int patch);
  long* allocate(size_t length);
  long* carve(size_t length);

  Layout layout_;
  std::mt19937 random_;
  std::array<std::array<size_t, kFields>, kPatches> lengths_{};
  std::array<Patch*, kPatches> patches_{};
  std::vector<std::shared_ptr<void>> blocks_;
  std::span<long> arena_;  // what is left of it
  std::vector<void*> named_;
  std::vector<std::span<long>> bystanders_;
  std::array<std::vector<long>, kPatches> new_owners_;
  std::array<uintptr_t, kPatches> dead_pointers_{};
};

}  // namespace ferry::test
