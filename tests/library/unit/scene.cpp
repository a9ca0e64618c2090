#include "scene.h"

#include <ferry.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

namespace ferry::test {

FERRY_POLICY(Patch, scratch, create);
FERRY_POLICY(Patch, table, copyin);
FERRY_POLICY(Patch, result, copyout);
FERRY_POLICY(Patch, log, skip);

namespace {

constexpr size_t kKiB = 1024;
constexpr size_t kFarthestBefore = 256;  // that a pointer may lie before the block it is meant for
constexpr size_t kWidestGap = 9;
constexpr size_t kLongsInCell = sizeof(Cell) / sizeof(long);
constexpr size_t kLongsInPatch = sizeof(Patch) / sizeof(long);

}  // namespace

long& element(Patch& patch, Field field, size_t index) {
  switch (field) {
    case kStep:
      return patch.step;
    case kTime:
      return patch.time;
    case kU:
      return patch.u[index];
    case kV:
      return patch.v[index];
    case kEvenMass:
    case kOddMass:
      return patch.cells[2 * index + (field - kEvenMass)].mass;
    case kEvenHeat:
    case kOddHeat:
      return patch.cells[2 * index + (field - kEvenHeat)].heat;
    case kScratch:
      return patch.scratch[index];
    case kTable:
      return patch.table[index];
    case kResult:
      return patch.result[index];
    default:
      return patch.log[index];
  }
}

void increase(Patch& patch, Field field, size_t first, size_t stride, size_t end, long amount) {
  for (size_t i = first; i < end; i += stride) element(patch, field, i) += amount;
}

void overwrite(Patch& patch, Field field, size_t length, long stamp) {
  for (size_t i = 0; i < length; ++i) element(patch, field, i) = (stamp << 24) + 3 * i;
}

uint64_t checksum(Patch& patch, Field field, size_t length) {
  uint64_t sum = 0;
  for (size_t i = 0; i < length; ++i) sum = sum * 1000003 + element(patch, field, i);
  return sum;
}

struct Scene::Simulation {
  long clock = 0;
  Patch fluid;
  long calls[3] = {};
  Patch solid;
};

Scene::Scene(Layout layout, unsigned seed) : layout_(layout), random_(seed) {
  for (int patch = 0; patch < kPatches; ++patch) choose_lengths(patch);
  if (layout.arrays != Layout::Arrays::kApart) reserve_arena();
  place_roots();
  for (int patch = 0; patch < kPatches; ++patch) {
    place_arrays(patch);
    leave_dangling(patch);
  }
}

Scene::~Scene() {
  for (void* block : named_) ferry_remove_block(block);
}

// The ledger has other means for numbers above 16 KiB and structs above 4 MiB, and a copy above
// 1 MiB travels in pieces.
void Scene::choose_lengths(int patch) {
  std::array<size_t, kFields>& lengths = lengths_[patch];
  for (const Field array : {kU, kV, kScratch, kTable, kResult, kLog}) {
    const size_t kind = pick(0, array <= kV ? 24 : 23);
    const size_t bytes = kind < 16 ? 0 : kind < 24 ? pick(15, 50) * kKiB : 1100 * kKiB;
    lengths[array] = bytes / sizeof(long) + pick(2, 40);
  }
  lengths[kStep] = lengths[kTime] = 1;
  constexpr std::array<size_t, 4> kCellBytes{0, 2 * kKiB, 40 * kKiB, 70 * kKiB};
  const size_t pairs = kCellBytes[pick(0, 3)] / (2 * sizeof(Cell)) + pick(1, 8);
  std::fill(&lengths[kEvenMass], &lengths[kOddHeat] + 1, pairs);
}

void Scene::reserve_arena() {
  size_t total = kWidestGap;
  for (int patch = 0; patch < kPatches; ++patch) {
    total += kLongsInPatch + length({patch, kU}) + length({patch, kV}) + 4 * kWidestGap;
    if (layout_.arrays != Layout::Arrays::kArena) total += cell_count(patch) * kLongsInCell;
  }
  if (layout_.has_pool()) {
    arena_ = {allocate(total), total};
    return;
  }
  const size_t bytes = total * sizeof(long);
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  blocks_.emplace_back(pages, [bytes](void* start) { munmap(start, bytes); });
  arena_ = {static_cast<long*>(pages), total};
}

void Scene::place_roots() {
  if (layout_.roots == Layout::Roots::kMembers) {
    auto* simulation = new Simulation;
    blocks_.emplace_back(simulation);
    patches_ = {&simulation->fluid, &simulation->solid};
    bystanders_.insert(bystanders_.end(), {{&simulation->clock, 1}, simulation->calls});
  } else if (layout_.roots == Layout::Roots::kElements) {
    auto* all = new (allocate(3 * kLongsInPatch)) Patch[3];
    patches_ = {&all[0], &all[2]};
    bystanders_.emplace_back(&all[1].label, 1);
  } else {
    const bool is_apart = layout_.roots == Layout::Roots::kApart;
    for (Patch*& patch : patches_) {
      patch = new (is_apart ? allocate(kLongsInPatch) : carve(kLongsInPatch)) Patch;
    }
  }
}

void Scene::place_arrays(int patch) {
  const bool is_carved = layout_.arrays != Layout::Arrays::kApart;
  const bool is_named = is_carved && layout_.arrays != Layout::Arrays::kArena;
  const auto place = [&](size_t longs, bool in_arena) {
    return in_arena ? carve(longs) : allocate(longs);
  };
  Patch& data = *patches_[patch];
  data.u = place(length({patch, kU}), is_carved);
  data.v = place(length({patch, kV}), is_carved);
  data.cells = new (place(cell_count(patch) * kLongsInCell, is_named)) Cell[cell_count(patch)];
  data.scratch = allocate(length({patch, kScratch}));
  data.table = allocate(length({patch, kTable}));
  data.result = allocate(length({patch, kResult}));
  data.log = allocate(length({patch, kLog}));
  bystanders_.insert(bystanders_.end(), {{&data.label, 1}, {&data.cells[0].colour, 1}});
}

// A dead pointer that came to lead to a patch's data could not be told from a link.
long* Scene::allocate(size_t length) {
  while (true) {
    blocks_.emplace_back(std::calloc(length, sizeof(long)), std::free);
    const auto start = reinterpret_cast<uintptr_t>(blocks_.back().get());
    const auto is_near = [&](uintptr_t pointer) {
      return pointer + kFarthestBefore >= start && pointer <= start + length * sizeof(long);
    };
    if (std::ranges::none_of(dead_pointers_, is_near))
      return static_cast<long*>(blocks_.back().get());
  }
}

// The host keeps something of its own before each object, except that those of a named pool may touch.
long* Scene::carve(size_t length) {
  const bool is_named = layout_.arrays != Layout::Arrays::kArena;
  const size_t gap = pick(layout_.arrays == Layout::Arrays::kNamedPool ? 0 : 1, kWidestGap);
  // The word just behind an array may pass for one that the host has filled.
  bystanders_.push_back(arena_.first(gap).subspan(is_named ? 0 : 1));
  long* start = &arena_[gap];
  arena_ = arena_.subspan(gap + length);
  if (is_named) ferry_add_block(named_.emplace_back(start), length * sizeof(long));
  return start;
}

uint64_t Scene::checksum(Variable variable) const {
  return test::checksum(*patches_[variable.patch], variable.field, length(variable));
}

void Scene::change_bystanders() {
  for (const std::span<long> each : bystanders_) {
    if (!each.empty()) each[pick(0, each.size() - 1)] += pick(0, 300);
  }
  for (std::vector<long>& each : new_owners_) each[pick(0, each.size() - 1)] += pick(0, 300);
}

std::vector<long> Scene::bystanders() const {
  std::vector<long> all;
  for (const auto& each : bystanders_) all.insert(all.end(), each.begin(), each.end());
  for (const auto& each : new_owners_) all.insert(all.end(), each.begin(), each.end());
  return all;
}

void Scene::reallocate(Variable array) {
  Patch& patch = *patches_[array.patch];
  long*& pointer = array.field == kLog ? patch.log : array.field == kU ? patch.u : patch.v;
  if (layout_.arrays == Layout::Arrays::kNamedPages && array.field != kLog) {
    ferry_remove_block(pointer);
    ferry_add_block(pointer, length(array) * sizeof(long));
    return;
  }
  // Freed first, so that the new block often has the old one's address.
  const std::vector<long> contents(pointer, pointer + length(array));
  const bool frees_first = pick(0, 1) == 0;
  const auto old = std::ranges::find(blocks_, pointer, &std::shared_ptr<void>::get);
  const std::shared_ptr<void> kept = frees_first ? nullptr : *old;
  blocks_.erase(old);
  pointer = allocate(contents.size());
  std::ranges::copy(contents, pointer);
}

// It stays clear of the new owner's end, where it would bring the next block too.
void Scene::leave_dangling(int patch) {
  new_owners_[patch] = std::vector<long>(pick(0, 3) == 0 ? pick(2100, 3000) : pick(1, 30), 5);
  long*& stale = patches_[patch]->stale;
  if (pick(0, 3) > 0) {
    stale = &new_owners_[patch][pick(0, 1) * pick(0, (new_owners_[patch].size() - 1) / 2)];
    return;
  }
  void* volatile freed = std::malloc(4 * kFarthestBefore);
  stale = static_cast<long*>(freed);
  dead_pointers_[patch] = reinterpret_cast<uintptr_t>(stale);
  std::free(freed);
}

}  // namespace ferry::test
