// Random sequences of calls, host changes and kernels, checked against a model after each step. Each
// sequence is then run again with a failure at its first device call, at its second, and so on.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <random>

#include "fake_device.h"
#include "model.h"

#undef FERRY_RUNTIME_
#define FERRY_RUNTIME_ fake_device::runtime()

namespace ferry::test {
namespace {

constexpr int kNodes = 6;
constexpr int kLength = 3;
constexpr int kSteps = 60;

struct Vertex {
  long value = 0;
  Vertex* link[2] = {};
  long* data = nullptr;  // from index 1; the model knows its last element
};

FERRY_SHAPE(Vertex, data, 1 : kLength);

class Sequence {
 public:
  explicit Sequence(unsigned seed) : random_(seed) {
    for (int node = 0; node < kNodes; ++node) {
      nodes_.push_back(std::make_unique<Vertex>());
      renew_data(node);
      if (pick(2) == 0) unrelated_.emplace_back(kLength, kUntouched);
    }
    // The model takes the order of the numbers for that of the addresses.
    std::ranges::sort(nodes_);
    for (int node = 0; node < kNodes; ++node) nodes_[node]->data = data_[node].get() - 1;
    for (int i = 0; i < kNodes; ++i) relink();
  }

  void run() {
    for (int step = 0; step < kSteps && !has_broken_off_ && !testing::Test::HasFailure(); ++step) {
      SCOPED_TRACE("step " + std::to_string(step));
      take_step();
      if (!has_broken_off_) compare();
    }
    finish();
  }

 private:
  static constexpr long kUntouched = 77;

  int pick(size_t count) { return static_cast<int>(random_() % count); }
  long* value_of(int block) const {
    return block < kNodes ? &nodes_[block]->value : &nodes_[block - kNodes]->data[kLength];
  }
  Vertex* node_at(int link) const { return link == Model::kNoLink ? nullptr : nodes_[link].get(); }

  void take_step() {
    const std::vector<int> roots = model_.roots();
    const int kind = pick(roots.empty() ? 6 : 13);
    if (kind == 0) return copyin(pick(kNodes));
    if (kind == 1) return relink();
    if (kind == 2) return write(pick(2 * kNodes));
    if (kind == 3) return replace_data(pick(kNodes));
    if (kind == 4) return toggle_directive(model_.data_of(pick(kNodes)));
    if (kind == 5) return churn();
    const int root = roots[pick(roots.size())];
    if (kind == 6) return copyin(pick(kNodes));
    if (kind <= 8) return release(root, kind == 7);
    if (kind == 9) return update_device(root);
    if (kind == 10) return update_host(root);
    if (kind == 11) return update_members(root);
    verify(root);
  }

  // A failure of the bus may leave data half moved, which the model cannot follow.
  bool succeeded(ferry_status status) {
    EXPECT_TRUE(status == FERRY_OK || fake_device::has_failed());
    has_broken_off_ |= status == FERRY_ERROR_DEVICE;
    return status == FERRY_OK;
  }

  void copyin(int root) {
    if (succeeded(ferry_copyin(node_at(root)))) model_.copyin(root);
  }

  void release(int root, bool bring_back) {
    Vertex* node = node_at(root);
    if (succeeded(bring_back ? ferry_copyout(node) : ferry_delete(node)))
      model_.release(root, bring_back);
  }

  // After links have changed, the model knows the outcome only once every root has been updated.
  void update_device(int root) {
    std::vector<int> roots = are_links_current() ? std::vector{root} : model_.roots();
    std::ranges::shuffle(roots, random_);
    for (size_t i = 0; i < roots.size(); ++i) {
      if (succeeded(ferry_update_device(node_at(roots[i])))) continue;
      has_broken_off_ |= i > 0;
      return;
    }
    for (const int each : roots) model_.update_device(each);
    has_new_data_ = false;
  }

  void update_host(int root) {
    if (succeeded(ferry_update_host(node_at(root)))) model_.update_host(root);
  }

  void update_members(int root) {
    if (!are_links_current()) return;
    const bool to_host = pick(2) == 0;
    Vertex* node = node_at(root);
    if (!succeeded(to_host ? ferry_update_host(node, "value,data")
                           : ferry_update_device(node, "value,data")))
      return;
    for (const int number : {root, model_.data_of(root)}) {
      Model::Block& block = model_.blocks[number];
      block.host.value = block.device->value = to_host ? block.device->value : block.host.value;
      block.has_changed &= to_host;
    }
  }

  void verify(int root) {
    if (!are_links_current()) return;
    const ferry_status status = ferry_verify(node_at(root), nullptr);
    if (status == FERRY_DIFFERENT || succeeded(status)) {
      EXPECT_EQ(status == FERRY_OK, model_.agrees(root));
    }
  }

  void relink() {
    const int node = pick(kNodes);
    const int side = pick(2);
    const int target = pick(kNodes + 1) - 1;
    model_.blocks[node].host.link[side] = target;
    nodes_[node]->link[side] = node_at(target);
  }

  // On the host, or as a kernel would.
  void write(int number) {
    Model::Block& block = model_.blocks[number];
    if (block.device && pick(2) == 0) {
      *fake_device::image_of(value_of(number)) = block.device->value = ++last_value_;
      block.has_changed = true;
    } else {
      *value_of(number) = block.host.value = ++last_value_;
    }
  }

  void renew_data(int node) {
    data_[node].reset();
    data_[node] = std::make_unique<long[]>(kLength);
    nodes_[node]->data = data_[node].get() - 1;
  }

  // The new block usually gets the old one's address. libferry lets go of the old at its next call.
  void replace_data(int node) {
    if (model_.blocks[model_.data_of(node)].is_mapped_by_program) return;
    renew_data(node);
    model_.renew(model_.data_of(node));
    has_new_data_ = true;
    Vertex passing;
    if (!succeeded(ferry_copyin(&passing))) return;
    if (!succeeded(ferry_delete(&passing))) ferry_delete(&passing);
    model_.adopt_linked_graphs();
  }

  void toggle_directive(int number) {
    const Model::Block& block = model_.blocks[number];
    long* start = data_[number - kNodes].get();
    if (block.is_mapped_by_program) {
      fake_device::leave(start);
      model_.unmap_by_program(number);
    } else if (!block.device) {
      fake_device::enter(start, kLength * sizeof(long));
      model_.map_by_program(number);
    }
  }

  // Other blocks come and go between those of the graph.
  void churn() {
    unrelated_.resize(pick(unrelated_.size() + 1));
    for (int i = pick(4); i > 0; --i) unrelated_.emplace_back(1 + pick(kLength), kUntouched);
  }

  bool are_links_current() const { return !has_new_data_ && model_.are_links_current(); }

  void compare() const {
    for (int number = 0; number < 2 * kNodes; ++number) {
      SCOPED_TRACE("block " + std::to_string(number));
      const Model::Block& block = model_.blocks[number];
      const long* image = fake_device::image_of(value_of(number));
      ASSERT_EQ(*value_of(number), block.host.value);
      ASSERT_EQ(image != nullptr, block.device.has_value());
      ASSERT_TRUE(!image || *image == block.device->value);
      if (number < kNodes) compare_links(*nodes_[number], block);
    }
    expect_host_unharmed();
    for (const std::vector<long>& other : unrelated_) ASSERT_FALSE(fake_device::find(other.data()));
  }

  void compare_links(const Vertex& node, const Model::Block& block) const {
    const Vertex* image = fake_device::image_of(&node);
    for (const int side : {0, 1}) {
      ASSERT_EQ(node.link[side], node_at(block.host.link[side]));
      if (!image || !are_links_current()) continue;
      ASSERT_EQ(image->link[side], fake_device::image_of(node.link[side]));
      ASSERT_EQ(image->data + 1, fake_device::image_of(node.data + 1));
    }
  }

  void expect_host_unharmed() const {
    for (int node = 0; node < kNodes; ++node) {
      ASSERT_EQ(nodes_[node]->data + 1, data_[node].get());
      for (const Vertex* link : nodes_[node]->link) {
        ASSERT_TRUE(!link || std::ranges::count(nodes_, link, &std::unique_ptr<Vertex>::get) == 1);
      }
    }
    for (const std::vector<long>& other : unrelated_) ASSERT_EQ(other.back(), kUntouched);
  }

  // Whatever has failed, no device address reaches the host, and all can be given back.
  void finish() {
    if (!fake_device::has_failed()) fake_device::fail_after(-1);
    ferry_set_error_handler([](ferry_status, const char*, void*) {}, nullptr);
    for (const auto& node : nodes_) {
      while (ferry_copyout(node.get()) == FERRY_OK || ferry_delete(node.get()) == FERRY_OK) {
        expect_host_unharmed();
      }
    }
    ferry_set_error_handler(nullptr, nullptr);
    for (int node = 0; node < kNodes; ++node) {
      if (model_.blocks[model_.data_of(node)].is_mapped_by_program)
        fake_device::leave(data_[node].get());
    }
    EXPECT_TRUE(fake_device::is_empty());
  }

  std::mt19937 random_;
  Model model_{kNodes};
  std::vector<std::unique_ptr<Vertex>> nodes_;
  std::array<std::unique_ptr<long[]>, kNodes> data_;
  std::vector<std::vector<long>> unrelated_;
  long last_value_ = 0;        // each is new, so that every write is a change
  bool has_new_data_ = false;  // which the device's node does not link to yet
  bool has_broken_off_ = false;
};

TEST(Sequences, FollowTheModel) {
  for (unsigned seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Sequence(seed).run();
  }
}

TEST(Sequences, SurviveAFailureAtEachDeviceCall) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    long calls = 0;
    do {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", call " + std::to_string(calls));
      ferry_set_error_handler([](ferry_status, const char*, void*) {}, nullptr);
      fake_device::fail_after(calls++);
      Sequence(seed).run();
    } while (fake_device::has_failed() && !HasFailure());
    EXPECT_GT(calls, 10);
  }
}

}  // namespace
}  // namespace ferry::test
