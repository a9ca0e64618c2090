/* NVIDIA's compilers declare the device's math functions here. */
#include <math.h>
