// One of the program's directives or runtime calls, whichever runtime it goes to. An adapter reads
// the clauses, makes one of these, passes on the clauses that are left to the runtime, and finishes.
#pragma once

#include <functional>
#include <vector>

#include "transfer/guest.h"

namespace ferry::directives {

enum class Construct : uint8_t {
  kKernel,
  kRegionStart,
  kRegionEnd,
  kEnterData,
  kExitData,
  kUpdate,
  kQuery,  // such as acc_is_present
};

struct Clause {
  enum class Kind : uint8_t { kNone, kData, kLookUp, kAttach, kDetach };
  // What the runtime is still to do.
  enum class Rest : uint8_t { kAll, kNoCopy, kNothing };

  Kind kind = Kind::kNone;
  Range host;          // for an attachment, the pointer's slot
  Address target = 0;  // of an attachment: the start of the section that it is for
  bool copies_in = false;
  bool copies_out = false;
  bool always_copies = false;
  bool is_final = false;

  Rest rest = Rest::kAll;
  bool is_own = false;  // it names a block in libferry's own device memory
  bool is_held = false;
  bool is_bystander = false;
};

enum class Model : uint8_t { kOpenAcc, kOpenMp };

struct Launch {
  Model model;
  Construct construct;
  int device = -1;  // OpenMP's number for it; negative for the current one
  bool is_queued = false;
  // Clang's runtime writes a pointer whenever it maps the target, and keeps no count of that.
  bool counts_attachments = true;
};

class Directive {
 public:
  // Whether a directive that starts now may concern libferry. Its own do not.
  static bool may_matter();
  // Goes with every directive, even those before libferry's first call: before it for what it sends,
  // and after it for what it has brought back. `read` gives its clauses.
  static void note_copies(Launch launch, Side to, const std::function<std::vector<Clause>()>& read);
  // Calls the runtime, which may call its own routines through the same stand-ins.
  static void pass_on(const std::function<void()>& call);
  // Runs the action if libferry has anything on that device.
  static void with_guest(int device, const std::function<void(Guest&)>& action,
                         std::span<const Address> named = {});

  Directive(Launch launch, std::vector<Clause> clauses);

  const std::vector<Clause>& clauses() const { return clauses_; }
  // Whether data must move as soon as the runtime is done, so that it cannot be put off.
  bool must_wait() const;
  // Follows the runtime's part.
  void finish();

 private:
  bool is_entering() const;
  bool is_leaving() const;
  bool may_wait() const;
  void begin(Guest& guest);
  void begin_data(Guest& guest, Clause& clause) const;
  void begin_attachment(Guest& guest, Clause& clause) const;
  void finish_data(Guest& guest, const Clause& clause) const;
  void finish_attachment(Guest& guest, const Clause& clause) const;

  Launch launch_;
  std::vector<Clause> clauses_;
  bool has_more_to_do_ = false;
};

}  // namespace ferry::directives
