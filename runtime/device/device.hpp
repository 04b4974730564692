#pragma once

#include <future>
#include <map>
#include <optional>

#include "defg/internal/host_memory.hpp"
#include "defg/internal/run.hpp"
#include "device/device_memory.hpp"
#include "device/opencl.hpp"
#include "device/settings.hpp"
#include "planning/device_choice.hpp"
#include "planning/residency.hpp"

namespace defg::rt {

/// One device in use. It has a context of its own, since devices that share one can take turns.
class Device {
 public:
  Device(std::size_t index, cl::Device handle, DeviceInfo info, const Settings& settings);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  std::size_t index() const { return index_; }
  Place place() const { return Place::device(index_); }
  const DeviceInfo& info() const { return info_; }
  const cl::Device& handle() const { return handle_; }
  const cl::Context& context() const { return context_; }
  /// In order, so that commands need no events between them.
  cl::CommandQueue& queue() { return queue_; }
  /// For transfers that overlap kernels. Between statements, `queue` is behind both.
  cl::CommandQueue& upload_queue() { return upload_queue_; }
  cl::CommandQueue& download_queue() { return download_queue_; }
  DeviceMemory& memory() { return memory_; }
  /// Whether kernels work on the host's memory itself.
  bool is_zero_copy() const { return is_zero_copy_; }

  void start_building(const KernelSource& source);
  /// Waits for the build. If it failed, throws an error that shows its log.
  const cl::Program& program(const KernelSource& source);

  /// Up to this size, pinned memory comes from a stock and costs nothing.
  static constexpr std::size_t mailbox_size = 1024;
  /// Memory that this device transfers fastest, unless too much is pinned already.
  std::optional<HostMemory> allocate_pinned(std::size_t size);

  /// Now and then this waits, so that a long loop cannot queue without bound.
  void count_command();
  void finish() { queue_.finish(); }
  /// Waits for all three queues, whatever state a failure has left them in.
  void drain() noexcept;
  void wait_for_builds() const;

 private:
  cl::Program build(const KernelSource& source) const;
  std::optional<HostMemory> pin(std::size_t size);

  std::size_t index_;
  cl::Device handle_;
  DeviceInfo info_;
  bool is_zero_copy_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::CommandQueue upload_queue_;
  cl::CommandQueue download_queue_;
  DeviceMemory memory_;
  std::map<const KernelSource*, std::shared_future<cl::Program>> programs_;
  std::optional<HostMemory> mailboxes_;
  std::size_t mailbox_bytes_used_ = 0;
  std::size_t commands_ = 0;
  cl::Event last_milestone_;
};

}  // namespace defg::rt
