#pragma once

#include <string>

namespace defg::rt {

/// A line for each OpenCL device, with the index that `DEFG_DEVICES` knows it by.
std::string device_listing();

}  // namespace defg::rt
