// Only Clang's device code asks the linker for this, which tells it from the host's.
extern "C" const char ferry_device_code_ = 0;
