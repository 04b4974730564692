#pragma once

#include <chrono>

#include "device/build_notices.hpp"
#include "device/device_memory.hpp"
#include "device/kernel_builds.hpp"
#include "device/launch_log.hpp"
#include "device/opencl.hpp"
#include "device/pinned_memory.hpp"
#include "device/recorder.hpp"
#include "device/settings.hpp"
#include "device/staged_copier.hpp"
#include "planning/device_choice.hpp"
#include "planning/residency.hpp"

namespace defg::rt {

/// Waits for a command on a queue that keeps times, and returns how long it ran.
double seconds_taken(const cl::Event& command);

/// One device in use. It has a context of its own, since devices that share one can take turns,
/// unless the settings name a caller's queue.
class Device {
 public:
  /// `recorder` may be null.
  Device(std::size_t index, cl::Device handle, DeviceInfo info, const Settings& settings,
         Recorder* recorder);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  std::size_t index() const { return index_; }
  Place place() const { return Place::device(index_); }
  const DeviceInfo& info() const { return info_; }
  const Settings& settings() const { return settings_; }
  const cl::Device& handle() const { return handle_; }
  const cl::Context& context() const { return context_; }
  /// In order, so that commands need no events between them.
  cl::CommandQueue& queue() { return queue_; }
  /// For transfers that overlap kernels. Between statements, `queue` is behind both.
  cl::CommandQueue& upload_queue() { return upload_queue_; }
  cl::CommandQueue& download_queue() { return download_queue_; }
  DeviceMemory& memory() { return memory_; }
  PinnedMemory& pinned() { return pinned_; }
  StagedCopier& copier() { return copier_; }
  KernelBuilds& builds() { return builds_; }
  bool is_cpu() const { return info_.kind == DeviceInfo::Kind::Cpu; }
  /// Whether kernels work on the host's memory itself.
  bool is_zero_copy() const { return info_.shares_host_memory && settings_.zero_copy; }

  bool is_recorded() const { return recorder_ != nullptr && !recorder_->is_full(); }
  /// Between runs. A queue that keeps times is slower, even if nobody asks for them.
  void prepare_queues(bool is_recorded);
  /// Tells the profile, if there is one, of a command. Given `since`, it stands for all after that.
  void record(const cl::CommandQueue& queue, const Work& work, const cl::Event& done,
              const cl::Event& since = {});

  /// Runs `build`, and keeps the time that it took out of timed escapes. It returns how many of
  /// those seconds were the program's own work after all.
  template <class Build>
  void while_building(const Build& build) {
    finish();
    const auto start = std::chrono::steady_clock::now();
    const double working = build();
    building_seconds_ +=
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() - working;
  }
  /// Calls `enqueue(needs_event)`, and records the kernel. The event is needed for a profile, to
  /// name a kernel that crashes on a CPU, and where the host must wait for the kernel to leave its
  /// memory alone. If the driver `builds` the kernel for this launch, a timed program does not
  /// count that.
  template <class Enqueue>
  cl::Event launch(const char* name, bool builds, const std::vector<cl::Event>& after,
                   const Enqueue& enqueue) {
    const auto enqueue_and_log = [&] {
      cl::Event event = enqueue(true);
      launch_log_.add(name, event);
      if (builds) note_building_launch(name, event);
      return event;
    };
    cl::Event done;
    if (!is_cpu()) {
      done = enqueue(is_zero_copy() || is_recorded());
    } else if (settings_.is_timed && builds) {
      if (!after.empty()) cl::WaitForEvents(after);
      while_building([&] { return seconds_taken(done = enqueue_and_log()); });
    } else {
      done = enqueue_and_log();
    }
    record(queue_, {Activity::Kernel, name}, done);
    return done;
  }
  void note_building_launch(const char* name, const cl::Event& launch) {
    if (info_.is_pocl()) build_notices_.add(name, launch);
  }
  double building_seconds() const { return building_seconds_; }

  /// Ends a statement's work. Now and then this waits, so that a long loop cannot queue without
  /// bound. `last`, if given, is the last command on the main queue.
  void count_command(cl::Event last = {});
  /// Waits for what was queued before the last call, so that the device always has work.
  void throttle();
  /// Throttles so often that what is queued would soon end. Call it between statements.
  void limit_backlog();
  /// Behind what was queued before the last `throttle`.
  const cl::Event& last_fence() const { return last_fence_; }
  void finish() { finish(queue_); }
  void finish(const cl::CommandQueue& queue) const { check(try_to_finish(queue), "clFinish"); }
  /// The same between statements, and cheaper if the host has already waited for the last command.
  void settle();
  /// Waits for all three queues, whatever state a failure has left them in.
  void drain() noexcept;
  /// Work that the records count as done was never queued.
  void doubt_records() { is_as_recorded_ = false; }
  /// Drains, and forgets the commands so far. False if the records may be wrong.
  bool recover() noexcept;  // NOLINT(bugprone-exception-escape): see its definition

 private:
  static constexpr std::size_t first_backlog = 8;

  cl::CommandQueue make_queue(bool is_profiling) const;
  cl_int try_to_finish(const cl::CommandQueue& queue) const noexcept;

  std::size_t index_;
  cl::Device handle_;
  DeviceInfo info_;
  const Settings& settings_;
  Recorder* recorder_;
  bool is_profiling_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::CommandQueue upload_queue_;
  cl::CommandQueue download_queue_;
  DeviceMemory memory_;
  PinnedMemory pinned_;
  StagedCopier copier_{*this};
  KernelBuilds builds_{*this};
  LaunchLog launch_log_;
  LaunchBuildNotices build_notices_;
  std::size_t commands_ = 0;
  std::size_t backlog_ = first_backlog;  ///< The commands between two fences of `limit_backlog`.
  std::size_t backlog_start_ = 0;
  cl::Event last_fence_;
  cl::Event last_command_;
  bool is_as_recorded_ = true;
  double building_seconds_ = 0;
};

}  // namespace defg::rt
