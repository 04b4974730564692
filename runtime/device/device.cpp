#include "device/device.hpp"

#include <tuple>
#include <utility>

namespace defg::rt {
namespace {

/// A driver and a display need some of the memory that the device reports.
std::size_t usable_memory(const DeviceInfo& info, const Settings& settings) {
  return std::min(info.memory - info.memory / 16, settings.device_memory.value_or(SIZE_MAX));
}

bool needs_times(const Settings& settings) {
  return settings.tune || settings.is_timed;
}

cl::Context context_for(const cl::Device& device, const Settings& settings) {
  if (settings.queue == nullptr) return {device};
  return cl::CommandQueue(settings.queue, true).getInfo<CL_QUEUE_CONTEXT>();
}

}  // namespace

Device::Device(std::size_t index, cl::Device handle, DeviceInfo info, const Settings& settings,
               Recorder* recorder)
    : index_(index),
      handle_(std::move(handle)),
      info_(std::move(info)),
      settings_(settings),
      recorder_(recorder),
      is_profiling_(recorder != nullptr || needs_times(settings)),
      context_(context_for(handle_, settings)),
      queue_(make_queue(is_profiling_)),
      upload_queue_(make_queue(is_profiling_)),
      download_queue_(make_queue(is_profiling_)),
      memory_(index, usable_memory(info_, settings), [this] { finish(); }),
      pinned_(context_, queue_, info_.largest_allocation, !info_.shares_host_memory) {}

Device::~Device() {
  drain();
}

cl::CommandQueue Device::make_queue(bool is_profiling) const {
  return {context_, handle_,
          is_profiling ? cl::QueueProperties::Profiling : cl::QueueProperties::None};
}

void Device::prepare_queues(bool is_recorded) {
  const bool is_wanted = is_recorded || needs_times(settings_);
  if (is_wanted == is_profiling_) return;
  std::tuple fresh{make_queue(is_wanted), make_queue(is_wanted), make_queue(is_wanted)};
  drain();
  std::tie(queue_, upload_queue_, download_queue_) = std::move(fresh);
  is_profiling_ = is_wanted;
}

void Device::record(const cl::CommandQueue& queue, const Work& work, const cl::Event& done,
                    const cl::Event& since) {
  if (!is_recorded()) return;
  const Queue which = queue() == upload_queue_()     ? Queue::Uploads
                      : queue() == download_queue_() ? Queue::Downloads
                                                     : Queue::Main;
  recorder_->record(index_, which, work, done, since);
}

void Device::settle() {
  if (last_command_() == nullptr) {
    finish();
  } else {
    std::exchange(last_command_, {}).wait();
  }
  backlog_ = first_backlog;
  backlog_start_ = commands_;
  launch_log_.clear();
  build_notices_.clear();
}

void Device::count_command(cl::Event last) {
  last_command_ = std::move(last);
  constexpr std::size_t fence_interval = 1024;
  if (++commands_ % fence_interval == 0) throttle();
}

void Device::throttle() {
  const cl::Event earlier = std::exchange(last_fence_, {});
  queue_.enqueueMarkerWithWaitList(nullptr, &last_fence_);
  queue_.flush();
  if (earlier() != nullptr) earlier.wait();
}

void Device::limit_backlog() {
  constexpr std::size_t most_backlog = 64;
  constexpr std::chrono::milliseconds long_wait{50};
  if (commands_ - backlog_start_ < backlog_) return;
  backlog_start_ = commands_;
  const auto start = std::chrono::steady_clock::now();
  throttle();
  const bool is_slow = std::chrono::steady_clock::now() - start > long_wait;
  backlog_ = std::clamp<std::size_t>(is_slow ? backlog_ / 2 : backlog_ + 1, 1, most_backlog);
}

cl_int Device::try_to_finish(const cl::CommandQueue& queue) const noexcept {
  // Rusticl's clFinish waits only if some command has not been flushed yet.
  const cl_int status =
      info_.is_rusticl() ? clEnqueueMarkerWithWaitList(queue(), 0, nullptr, nullptr) : CL_SUCCESS;
  return status == CL_SUCCESS ? clFinish(queue()) : status;
}

void Device::drain() noexcept {
  for (const cl::CommandQueue* queue : {&upload_queue_, &queue_, &download_queue_})
    is_as_recorded_ &= retry_wait([&] { return try_to_finish(*queue); });
}

// NOLINTNEXTLINE(bugprone-exception-escape): references.hpp makes releasing an event infallible
bool Device::recover() noexcept {
  drain();
  last_fence_ = last_command_ = {};
  launch_log_.clear();
  build_notices_.clear();
  copier_.forget_transfers();
  return std::exchange(is_as_recorded_, true);
}

double seconds_taken(const cl::Event& command) {
  command.wait();
  return 1e-9 * static_cast<double>(command.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                    command.getProfilingInfo<CL_PROFILING_COMMAND_START>());
}

}  // namespace defg::rt
