#pragma once

namespace ferry::command {

inline constexpr int kExitClean = 0;
inline constexpr int kExitFindings = 1;
inline constexpr int kExitFailed = 2;  // the job could not be done

}  // namespace ferry::command
