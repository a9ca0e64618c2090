// Writes edited sources over their files.
//
// A new file renamed into place would have another owner, no extended attributes and none of the
// hard links, and would be left behind by a run that is interrupted. So the bytes are written in
// place. What can fail comes first: every file is compared with what was read, and gets the room that
// it needs. Only then is any of them changed, and no signal is taken until all are.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace ferry::report {

struct Revision {
  std::string path;
  std::string name;  // for messages
  std::string old_text;
  std::string new_text;
};

// Throws if a file cannot be written, or has been saved since `read_at`.
void save_all(const std::vector<Revision>& revisions,
              std::chrono::system_clock::time_point read_at);

}  // namespace ferry::report
