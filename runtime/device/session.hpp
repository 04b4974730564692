#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <vector>

#include "device/device.hpp"

namespace defg::rt {

/// The devices of one run. They are set up in the background; what needs one waits for that, and
/// is where a failure to set up is reported.
class Session {
 public:
  explicit Session(const ProgramInfo& program);

  /// The one that `execute` uses is number 0.
  Device& device(std::size_t index = 0) { return *devices().at(index); }
  std::size_t device_count() { return devices().size(); }
  const Settings& settings() const { return settings_; }

  void flush();
  void finish();
  /// Since the run began, once the devices have nothing left to do.
  double seconds();

 private:
  using Devices = std::vector<std::unique_ptr<Device>>;

  const Devices& devices();
  Devices set_up(const ProgramInfo& program) const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Settings settings_ = Settings::from_environment();
  /// Invalid for a program with no kernels, which needs no OpenCL.
  std::shared_future<Devices> devices_;
  bool has_used_devices_ = false;
};

}  // namespace defg::rt
