#include "defg/internal/kernel.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "defg/internal/buffer.hpp"
#include "program/launcher.hpp"
#include "storage/storage.hpp"

namespace defg::rt {
namespace {

/// The memory for each argument; null for a value or an empty buffer.
std::vector<cl_mem> place_on(Device& device, std::span<const Argument> arguments) {
  device.memory().begin_statement();
  for (const Argument& argument : arguments) {
    if (argument.buffer != nullptr) argument.buffer->storage().keep_on(device);
  }
  std::vector<cl_mem> handles(arguments.size());
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    if (argument.buffer == nullptr || argument.buffer->length() == 0) continue;
    Storage& storage = argument.buffer->storage();
    handles[index] = storage.hold(device, storage.all()).handle()();
    // The plan's transfers have brought nearly all. This adds fills and single elements.
    if (argument.needs_contents()) storage.upload(device, storage.all());
    if (argument.writes()) storage.prepare_to_write(device);
  }
  return handles;
}

}  // namespace

Argument local(Int count, std::size_t element_size) {
  if (count < 0) fail(fmt::format("local memory cannot have {} elements", count.value));
  // OpenCL refuses a size of zero.
  return {.size = to<std::size_t>(max(count, 1) * element_size)};
}

Kernel::Kernel(Run& run, const KernelSource& source, const char* function, KernelTraits traits)
    : run_(run), launcher_(std::make_unique<Launcher>(source, function, traits)) {}

Kernel::~Kernel() = default;

void Kernel::execute(std::initializer_list<Int> range, std::initializer_list<Int> group,
                     std::initializer_list<Argument> arguments) {
  const Geometry geometry = launcher_->check_geometry(range, group);
  begin_kernel_use(arguments);
  end_kernel_use(arguments);
  if (volume(geometry.range) == 0) return;

  Device& device = run_.session().device();
  const std::vector<cl_mem> handles = place_on(device, arguments);
  launcher_->prepare(device);
  // A kernel's own output belongs between what the host prints before and after it.
  const bool prints = launcher_->traits().uses_printf;
  if (prints) std::fflush(stdout);
  const cl::Event done = launcher_->launch(device, geometry, arguments, handles);
  for (const Argument& argument : arguments) {
    if (argument.buffer == nullptr) continue;
    Storage& storage = argument.buffer->storage();
    storage.used_on(device, done);
    if (argument.writes()) storage.written_on(device, storage.all());
  }
  device.count_command();
  if (prints) device.finish();
}

}  // namespace defg::rt
