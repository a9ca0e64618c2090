// What the program and its environment have chosen, and how each call ends under those choices.
#pragma once

#include <ferry.h>

#include <functional>
#include <string>

#include "api/call.h"

namespace ferry {

// The user's side of a call.
struct CallSite {
  const char* name;
  const char* root_text = nullptr;
  const char* file = nullptr;  // if null, the return address says where the call is
  int line = 0;
  const char* members = nullptr;
  Address return_address = 0;
  std::string* message = nullptr;  // if set, a failure is only written here
  bool is_logged = true;
};

// Fills in the device, strictness and what a failure will do.
Call with_settings(Call call, const CallSite& site);

// Runs the action, logs it if FERRY_LOG is set, and deals with its failure. No exception passes.
ferry_status conduct(const CallSite& site, const std::function<Outcome()>& action);

const char* name_of(ferry_operation_ operation, bool is_queued);

}  // namespace ferry
