// A failure for the user to read: the message names the cause and the remedy.
#pragma once

#include <ferry.h>

#include <stdexcept>
#include <string>

#include "support/address.h"

namespace ferry {

// The slot, or the start of the block, that is at fault.
struct Culprit {
  Address slot = 0;
  Address block = 0;
};

class Error : public std::runtime_error {
 public:
  // The culprit's member path is put before the message.
  Error(ferry_status status, const std::string& message, Culprit culprit = {})
      : std::runtime_error(message), status_(status), culprit_(culprit) {}

  ferry_status status() const { return status_; }
  Culprit culprit() const { return culprit_; }

 private:
  ferry_status status_;
  Culprit culprit_;
};

}  // namespace ferry
