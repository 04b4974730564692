#include "device/discovery.hpp"

#include <mutex>

#include "base/loaded_library.hpp"
#include "base/memory_limit.hpp"
#include "defg/internal/device_listing.hpp"
#include "defg/internal/numbers.hpp"
#include "device/device_info.hpp"
#include "device/driver_hooks.hpp"
#include "device/pocl_cache.hpp"

namespace defg::rt {
namespace {

/// CUDA's loader ends each name in OCL_ICD_FILENAMES in place. That would leave only the first
/// driver to a child process, or to the loader in a PyOpenCL wheel.
std::vector<cl::Platform> find_platforms() {
  char* const names = std::getenv("OCL_ICD_FILENAMES");
  const std::string whole = names != nullptr ? names : "";
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  if (names != nullptr && names != whole) std::ranges::copy(whole, names);
  return platforms;
}

[[noreturn]] void fail_without_devices(bool has_platform, const std::string& problem) {
  std::string finding =
      has_platform ? "no OpenCL device was found" : "no OpenCL platform was found";
  const std::string install =
      "your GPU's OpenCL driver, or PoCL to run on the CPU (on Debian and Ubuntu: "
      "apt install pocl-opencl-icd)";
  if (is_near_memory_limit()) {
    finding += ", with too little memory left to start a driver" + memory_limit_note();
    // The loader passes over a driver that it cannot map, as if there were none.
    fail(has_platform ? finding : finding + ". If none is installed, install " + install);
  }
  finding += problem.empty() ? memory_limit_note() : " (" + problem + ")";
  if (lacks_pocl_cache())
    fail(finding + ". PoCL has no folder that it can write its cache in; set POCL_CACHE_DIR");
  if (LoadedLibrary::has_any("libpocl."))
    fail(finding + ". PoCL is installed, but offers none; POCL_DEBUG=error shows why");
  fail(finding + ". Install " + install);
}

}  // namespace

InstalledDevices discover_devices() {
  begin_driver_use();
  require_driver();
  // PoCL starts up on the first query, and crashes if a second arrives meanwhile.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);

  InstalledDevices installed;
  // A driver that is broken must not hide the others.
  const auto attempt = [&](const auto& query) {
    try {
      hook_drivers();
      call_driver(query);
    } catch (const cl::Error& error) {
      if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) installed.problem = describe(error);
    }
  };
  std::vector<cl::Platform> platforms;
  attempt([&] { platforms = find_platforms(); });
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    attempt([&] { platform.getDevices(CL_DEVICE_TYPE_ALL, &devices); });
    for (const cl::Device& device : devices) {
      attempt([&] {
        if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) return;
        installed.infos.push_back(info_of(device, platform));
        installed.handles.push_back(device);
      });
    }
  }
  if (installed.handles.empty()) fail_without_devices(!platforms.empty(), installed.problem);
  return installed;
}

std::string device_listing() {
  const InstalledDevices installed = discover_devices();
  return describe_devices(installed.infos) +
         (installed.problem.empty() ? "" : "A device is left out: " + installed.problem + "\n");
}

}  // namespace defg::rt
