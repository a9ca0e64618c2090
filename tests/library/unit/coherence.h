// What a careful programmer knows from the manual: which side has each variable's current value.
//
// It holds no values. It only keeps a random program correct, so that the program must compute what
// it would on shared memory. A step that would leave a variable current on neither side is not taken.
#pragma once

#include "scene.h"

namespace ferry::test {

enum class Side : bool { kHost, kDevice };

class Coherence {
 public:
  // Whether a copy back without names brings the variable.
  enum class Returns : uint8_t { kNo, kPerhaps, kYes };

  struct State {
    bool on_host = true;
    bool on_device = false;
    Returns returns = Returns::kNo;
    bool has_dead_write = false;  // of the host's, which a kernel has overwritten
    bool may_be_in_changed_cells = false;
    bool is_linked = true;     // the device's patch leads to it, if that is mapped
    int holds = 0;             // of the program's own directives
    bool is_borrowed = false;  // a directive mapped it before libferry did
    bool was_updated_by_directive = false;
  };

  Coherence(Layout layout, const Scene& scene);

  const State& operator[](Variable each) const { return states_[each.patch][each.field]; }
  bool is_mapped(int patch) const { return is_mapped_[patch]; }
  // Whether libferry may have some of the patch on the device, if only for the other's sake.
  bool may_be_present(int patch) const;
  bool has_lost_data() const;

  void write(Variable variable, Side side);
  void spoil_host(Variable variable) { at(variable).on_host = false; }
  void reallocate(Variable array);
  void swap_and_update_host(int patch);

  void copyin(int patch);
  void copyout(int patch);
  void remove(int patch);
  void update(int patch, Side to);
  // A member of the cells stands for that of all the cells, odd and even.
  void update_member(Variable variable, Side to);

  // The program's directives.
  void update_by_directive(Variable variable, Side to);
  void exchange_section(Variable array, Side from);
  void hold(Variable array);
  void let_go(Variable array, bool copies_out);

 private:
  State& at(Variable each) { return states_[each.patch][each.field]; }
  bool is_crossed(Variable variable) const;
  void copy(Variable variable, Side to);
  void perhaps_copy(Variable variable, Side to);
  void bring_back_changes(Variable variable);
  void allow_for_named_send(Variable member);
  void receive_rest_of_arena();
  void forget_absent();

  Layout layout_;
  std::array<bool, kPatches> has_many_cells_{};
  std::array<bool, kPatches> is_mapped_{};
  std::array<std::array<State, kFields>, kPatches> states_{};
};

// Every variable of a patch.
std::array<Variable, kFields> variables_of(int patch);

}  // namespace ferry::test
