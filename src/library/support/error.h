// A failure for the user to read: the message names the cause and the remedy.
#pragma once

#include <ferry.h>

#include <stdexcept>
#include <string>

#include "support/address.h"

namespace ferry {

class Error : public std::runtime_error {
 public:
  // The culprit is the slot or block at fault. Its member path is put before the message.
  Error(ferry_status status, const std::string& message, Address culprit = 0)
      : std::runtime_error(message), status_(status), culprit_(culprit) {}

  ferry_status status() const { return status_; }
  Address culprit() const { return culprit_; }

 private:
  ferry_status status_;
  Address culprit_;
};

}  // namespace ferry
