// The one place that includes OpenCL, so that every file sees the same configuration.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <string>

namespace defg::rt {

/// Such as `clEnqueueReadBuffer failed with CL_OUT_OF_RESOURCES`.
std::string describe(const cl::Error& error);

}  // namespace defg::rt
