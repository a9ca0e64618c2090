// Remembers what the program's own directives have sent, for the day that a graph borrows the block:
//
//     #pragma acc enter data copyin(config[0:1])
//     config->step = 7;
//     ferry_copyin(model);        // model->config is present, and so is not sent
//     ferry_update_host(model);   // step must stay 7
//
// Host and device differ there, and only this record can say which of them has done the writing.
// Callers hold the library's lock.
#pragma once

#include <functional>
#include <vector>

#include "support/address.h"

namespace ferry::program_sends {

using IsPresent = std::function<bool(Address)>;
// Reads the device's copy of a host range.
using Fetch = std::function<void(Range, std::byte*)>;

// The section is about to be mapped. Records that are no longer present may be dropped.
void note_mapping(Range section, const IsPresent& is_present);
// The host's bytes are about to be sent to all or a part of a mapped section.
void note_send(Range section, const Fetch& fetch);

// What was sent to a block. It is empty where that is not known or would tell nothing: for a long
// block that the host has left alone, or that the device has changed.
std::vector<std::byte> sent_to(Range block, const Fetch& fetch);

}  // namespace ferry::program_sends
