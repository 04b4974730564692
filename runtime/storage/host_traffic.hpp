#pragma once

#include <cstddef>
#include <map>

#include "device/opencl.hpp"

namespace defg::rt {

/// The queued commands that touch one buffer's host memory. A device runs its commands in order,
/// so only its last counts, and its writes never have to wait for its own commands.
class HostTraffic {
 public:
  static constexpr std::size_t no_device = -1UL;

  HostTraffic() = default;
  HostTraffic(const HostTraffic&) = delete;
  HostTraffic& operator=(const HostTraffic&) = delete;
  /// The memory must outlive the commands, even when a failure is unwinding the program.
  ~HostTraffic();

  /// A command that only needs the host to leave the memory alone.
  void add_user(std::size_t device, const cl::Event& done) { users_[device] = done; }
  /// A command that the host's reads depend on.
  void add_download(std::size_t device, const cl::Event& done) {
    downloads_[device] = users_[device] = done;
  }

  /// Also before any further transfer, even by the same device: NVIDIA's driver does the host's
  /// half of a copy out of queue order.
  void wait_to_read() { wait(downloads_, no_device); }
  void wait_to_write(std::size_t writer = no_device) { wait(users_, writer); }

 private:
  using Events = std::map<std::size_t, cl::Event>;

  void wait(Events& events, std::size_t except);

  Events users_;
  Events downloads_;
};

}  // namespace defg::rt
