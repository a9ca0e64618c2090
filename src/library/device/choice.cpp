#include "device/choice.h"

#include "support/error.h"

namespace ferry {

DeviceChoice::DeviceChoice(const ferry_runtime_* runtime, int wanted)
    : runtime_(runtime), before_(runtime ? runtime->current_device() : -1), chosen_(before_) {
  if (!runtime || wanted < 0) return;
  chosen_ = runtime->numbered_device(wanted);
  if (chosen_ < 0 && before_ >= 0) {
    throw Error(FERRY_ERROR_ARGUMENT, std::string("the ") + runtime->model +
                                          " runtime has no device " + std::to_string(wanted) +
                                          ". Give ferry_set_device a lower number");
  }
  if (before_ >= 0 && chosen_ != before_) runtime->attach_thread(chosen_);
}

DeviceChoice::~DeviceChoice() {
  if (before_ >= 0 && chosen_ != before_) runtime_->attach_thread(before_);
}

std::optional<int> DeviceChoice::number() const {
  // No one maps this, so it is present only where everything is.
  static char never_mapped = 0;
  if (chosen_ < 0 || runtime_->device_address(&never_mapped, chosen_)) return {};
  return chosen_;
}

}  // namespace ferry
