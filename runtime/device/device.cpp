#include "device/device.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>

#include "base/sizes.hpp"
#include "device/build_log.hpp"

namespace defg::rt {
namespace {

/// Pinned pages cannot be swapped, so the whole process takes at most a quarter of the memory.
bool reserve_pinned(std::atomic<std::size_t>& total, std::size_t size) {
  static const auto budget =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 4);
  if ((total += size) <= budget) return true;
  total -= size;
  return false;
}

/// A driver and a display need some of the memory that the device reports.
std::size_t usable_memory(const DeviceInfo& info, const Settings& settings) {
  return std::min(info.memory - info.memory / 16, settings.device_memory.value_or(SIZE_MAX));
}

}  // namespace

Device::Device(std::size_t index, cl::Device handle, DeviceInfo info, const Settings& settings)
    : index_(index),
      handle_(std::move(handle)),
      info_(std::move(info)),
      is_zero_copy_(info_.shares_host_memory && settings.zero_copy),
      context_(handle_),
      queue_(context_, handle_),
      upload_queue_(context_, handle_),
      download_queue_(context_, handle_),
      memory_(index, usable_memory(info_, settings), [this] { finish(); }) {
  if (!info_.shares_host_memory) mailboxes_ = pin(64 * mailbox_size);
}

Device::~Device() {
  drain();
}

void Device::start_building(const KernelSource& source) {
  // Oclgrind's compiler cannot run beside anything else in its context.
  const std::launch when =
      info_.platform == "Oclgrind" ? std::launch::deferred : std::launch::async;
  programs_.emplace(&source, std::async(when, [this, &source] { return build(source); }));
}

const cl::Program& Device::program(const KernelSource& source) {
  return programs_.at(&source).get();
}

cl::Program Device::build(const KernelSource& source) const {
  cl::Program program(context_, source.text);
  try {
    // Without -w, drivers print their count of warnings on the program's own standard error.
    std::string options = std::string("-w ") + source.options;
    // PoCL miscounts the users of a binary that two of its devices run at once, and aborts.
    if (index_ > 0 && info_.platform == "Portable Computing Language") {
      options += fmt::format(" -DDEFG_DEVICE_{}", index_);
    }
    program.build({handle_}, options.c_str());
  } catch (const cl::Error& error) {
    std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle_);
    log.erase(log.find_last_not_of(" \n") + 1);
    fail(fmt::format("'{}' does not build on {}: {}\n{}", source.path, info_.name, describe(error),
                     with_true_lines(log, source.text)));
  }
  return program;
}

std::optional<HostMemory> Device::allocate_pinned(std::size_t size) {
  constexpr std::size_t alignment = 128;
  if (size > mailbox_size) return pin(size);
  if (!mailboxes_ || mailbox_bytes_used_ + size > mailboxes_->size()) return std::nullopt;
  std::byte* const mailbox = mailboxes_->data() + mailbox_bytes_used_;
  mailbox_bytes_used_ += align_up(size, alignment);
  return HostMemory({mailboxes_->block(), mailbox}, size);
}

std::optional<HostMemory> Device::pin(std::size_t size) {
  static std::atomic<std::size_t> total = 0;
  if (size > info_.largest_allocation || !reserve_pinned(total, size)) return std::nullopt;
  try {
    cl::Buffer buffer(context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size);
    void* const mapped =
        queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, size);
    const auto release = [queue = queue_, buffer, size](std::byte* bytes) {
      clEnqueueUnmapMemObject(queue(), buffer(), bytes, 0, nullptr, nullptr);
      total -= size;
    };
    return HostMemory({static_cast<std::byte*>(mapped), release}, size);
  } catch (const cl::Error&) {
    // Ordinary memory is only slower.
    total -= size;
    return std::nullopt;
  }
}

void Device::count_command() {
  constexpr std::size_t milestone_interval = 1024;
  if (++commands_ % milestone_interval == 0) {
    if (last_milestone_() != nullptr) last_milestone_.wait();
    queue_.enqueueMarkerWithWaitList(nullptr, &last_milestone_);
  }
}

void Device::drain() noexcept {
  for (const cl::CommandQueue* queue : {&upload_queue_, &queue_, &download_queue_})
    clFinish((*queue)());
}

void Device::wait_for_builds() const {
  for (const auto& [source, program] : programs_) program.wait();
}

}  // namespace defg::rt
