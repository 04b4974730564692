// The runtime's own choice of devices, so that a peer can never end up on another one.
#pragma once

#include "device/opencl.hpp"

namespace bench {

cl::Device first_device();

/// Prints `devices` (those in use), `on_gpu` (of the first) and `installed_devices` (a count).
void print_devices();

}  // namespace bench
