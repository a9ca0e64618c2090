// What `ferry run` and the emulated device tell each other, through the program's environment.
#pragma once

namespace ferry::emulator {

// The size of the device's memory, in bytes.
inline constexpr const char* kMemoryVariable = "FERRY_RUN_MEMORY";

// A file to which the device adds a byte when a process starts to use it.
inline constexpr const char* kWitnessVariable = "FERRY_RUN_WITNESS";

}  // namespace ferry::emulator
