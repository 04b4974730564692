#include "program/launcher.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/sizes.hpp"

namespace defg::rt {
namespace {

std::string extents_text(const Extents& extents, cl_uint dimensions) {
  return fmt::format("( {} )", fmt::join(extents.begin(), extents.begin() + dimensions, ", "));
}

cl::NDRange to_ndrange(const Extents& extents, cl_uint dimensions) {
  if (dimensions == 1) return {extents[0]};
  if (dimensions == 2) return {extents[0], extents[1]};
  return {extents[0], extents[1], extents[2]};
}

Extents to_extents(std::span<const Int> values, Int least, const char* what) {
  Extents extents{1, 1, 1};
  Int items = 1;
  for (std::size_t axis = 0; axis < values.size(); ++axis) {
    if (values[axis] < least) fail(fmt::format("{} cannot be {}", what, values[axis].value));
    items = items * values[axis];
    extents.at(axis) = to<std::size_t>(values[axis]);
  }
  return extents;
}

/// Returns the index of the next argument.
cl_uint set_arguments(cl::Kernel& kernel, std::span<const Argument> arguments,
                      const auto& handle_of) {
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    if (argument.buffer != nullptr) {
      kernel.setArg(index, sizeof(cl_mem), &handle_of(index));
    } else {
      kernel.setArg(index, argument.size, argument.value);
    }
  }
  return static_cast<cl_uint>(arguments.size());
}

/// What a slice must know of the whole range travels in the three global offsets, where any
/// function can read it. templates/kernels.mustache decodes it.
Extents slice_offsets(const Geometry& geometry, std::size_t start) {
  constexpr std::size_t low_bits = 30;
  constexpr std::size_t high_bits = 15;
  const Extents& range = geometry.range;
  const std::size_t largest = std::size_t{1}
                              << (low_bits + (geometry.dimensions == 1 ? high_bits : 0));
  if (std::ranges::max(range) >= largest) {
    fail(fmt::format("in a {}D 'multi_exec', an extent must be below {}", geometry.dimensions,
                     largest));
  }
  if (geometry.dimensions == 2) return {range[0], start, range[1]};
  if (geometry.dimensions == 3) return {range[0], range[2], start};
  return {start & Launcher::largest_offset, range[0] & Launcher::largest_offset,
          start >> low_bits | range[0] >> low_bits << high_bits};
}

}  // namespace

Geometry Launcher::check_geometry(std::span<const Int> range, std::span<const Int> group) const {
  Geometry geometry{static_cast<cl_uint>(range.size()), to_extents(range, 0, "a range's extent")};
  if (!group.empty()) geometry.group = to_extents(group, 1, "a group's size");
  if (volume(traits_.required_group) > 0) {
    if (geometry.group.value_or(traits_.required_group) != traits_.required_group) {
      fail(fmt::format("the group {} contradicts the reqd_work_group_size {} of '{}'",
                       extents_text(*geometry.group, geometry.dimensions),
                       extents_text(traits_.required_group, 3), function_));
    }
    geometry.group = traits_.required_group;
  }
  if (!traits_.free_groups && volume(geometry.range) > 0 &&
      !divides(*geometry.group, geometry.range)) {
    fail(fmt::format("the work-group size {} of '{}' does not divide the range {}",
                     extents_text(*geometry.group, geometry.dimensions), function_,
                     extents_text(geometry.range, geometry.dimensions)));
  }
  return geometry;
}

void Launcher::prepare(Device& device) {
  if (built_.contains(device.index())) return;
  const DeviceInfo& info = device.info();
  if (traits_.uses_double && !info.has_double) {
    fail(
        fmt::format("kernel '{}' uses double precision, which {} lacks; use float, or choose "
                    "another device with DEFG_DEVICES",
                    function_, info.name));
  }
  const cl::Program& program = device.program(source_);
  const std::string slice = source_.kind == KernelSource::Kind::Sliced ? "slice_" : "";
  Built built{
      .exact = cl::Kernel(program, ((slice.empty() ? "" : "defg_") + slice + function_).c_str())};
  const auto most_items = [&](const cl::Kernel& kernel) {
    return kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle());
  };
  built.limits = {info.kind == DeviceInfo::Kind::Cpu, info.compute_units, most_items(built.exact),
                  info.largest_group};
  built.own_local_memory = built.exact.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle());
  if (traits_.free_groups) {
    built.padded = cl::Kernel(program, ("defg_padded_" + slice + function_).c_str());
    built.limits.most_items = std::min(built.limits.most_items, most_items(built.padded));
  }
  built_.emplace(device.index(), std::move(built));
}

Extents Launcher::group_for(const Device& device, Built& built, const Geometry& geometry) const {
  if (!traits_.free_groups) {
    // A kernel's own figure can understate what it runs with, so only the device's is a refusal.
    GroupLimits limits = built.limits;
    limits.most_items = device.info().most_group_items;
    if (limits.allows(*geometry.group)) return *geometry.group;
    fail(fmt::format("the work-group size {} of '{}' is more than {} allows: {} items, within {}",
                     extents_text(*geometry.group, geometry.dimensions), function_,
                     device.info().name, limits.most_items, extents_text(limits.most_per_axis, 3)));
  }
  const bool can_pad =
      !traits_.uses_global_size || std::ranges::max(geometry.range) <= largest_offset;
  if (geometry.group && built.limits.allows(*geometry.group) &&
      (can_pad || divides(*geometry.group, geometry.range))) {
    return *geometry.group;
  }
  if (geometry.range != built.last_range) {
    const Padding padding = !can_pad                  ? Padding::Impossible
                            : ++built.ranges_seen > 2 ? Padding::Preferred
                                                      : Padding::Allowed;
    built.last_range = geometry.range;
    built.last_group = choose_group(geometry.range, built.limits, padding);
  }
  return built.last_group;
}

/// One size for every slice, since a CPU driver compiles the kernel again for each.
Extents Launcher::group_for_slices(const Device& device, Built& built,
                                   const Geometry& geometry) const {
  if (!traits_.free_groups) return group_for(device, built, geometry);
  Geometry row = geometry;
  if (built.limits.is_cpu && geometry.dimensions > 1) row.range.at(geometry.dimensions - 1) = 1;
  const bool follows_hint = geometry.group && built.limits.allows(*geometry.group);
  Extents group = follows_hint ? *geometry.group
                  : geometry.dimensions == 1
                      ? choose_group(row.range, built.limits, Padding::Preferred)
                      : group_for(device, built, row);
  // In three dimensions there is no offset left to carry the second extent.
  if (geometry.dimensions == 3) group[1] = std::gcd(group[1], geometry.range[1]);
  return group;
}

void Launcher::check_local_memory(const Device& device, const Built& built,
                                  std::span<const Argument> arguments) const {
  Int needed = built.own_local_memory;
  for (const Argument& argument : arguments) {
    if (argument.buffer == nullptr && argument.value == nullptr) needed = needed + argument.size;
  }
  if (needed <= device.info().local_memory) return;
  fail(fmt::format("kernel '{}' needs {} of local memory, but {} has {}", function_,
                   bytes_text(to<std::size_t>(needed)), device.info().name,
                   bytes_text(device.info().local_memory)));
}

cl::Event Launcher::launch(Device& device, const Geometry& geometry,
                           std::span<const Argument> arguments, std::span<const cl_mem> handles) {
  Built& built = built_.at(device.index());
  check_local_memory(device, built, arguments);
  if (std::ranges::max(geometry.range) > INT32_MAX &&
      device.info().platform.starts_with("NVIDIA")) {
    fail(fmt::format(
        "NVIDIA's driver gives wrong ids in an extent above {}; 'multi_exec' has no such limit",
        INT32_MAX));
  }
  const Extents group = group_for(device, built, geometry);
  const bool is_padded = !divides(group, geometry.range);
  cl::Kernel& kernel = is_padded ? built.padded : built.exact;

  cl_uint index =
      set_arguments(kernel, arguments, [&](cl_uint i) -> const cl_mem& { return handles[i]; });
  for (const std::size_t extent : geometry.range) {
    if (is_padded) kernel.setArg(index++, cl_ulong{extent});
  }
  const cl_uint dimensions = geometry.dimensions;
  const bool needs_offset = is_padded && traits_.uses_global_size;
  cl::Event done;
  device.queue().enqueueNDRangeKernel(
      kernel, needs_offset ? to_ndrange(geometry.range, dimensions) : cl::NullRange,
      to_ndrange(padded(geometry.range, group), dimensions), to_ndrange(group, dimensions), nullptr,
      device.is_zero_copy() ? &done : nullptr);
  return done;
}

cl::Event Launcher::launch_slice(Device& device, const Geometry& geometry, Span rows,
                                 std::span<const Argument> arguments,
                                 std::span<const SliceMemory> memory,
                                 const std::vector<cl::Event>& after) {
  Built& built = built_.at(device.index());
  check_local_memory(device, built, arguments);
  const Extents group = group_for_slices(device, built, geometry);
  Extents extents = geometry.range;
  Extents ends = geometry.range;
  extents.at(geometry.dimensions - 1) = rows.size();
  ends.at(geometry.dimensions - 1) = rows.end;
  const bool is_padded = !divides(group, extents);
  cl::Kernel& kernel = is_padded ? built.padded : built.exact;

  cl_uint index = set_arguments(kernel, arguments,
                                [&](cl_uint i) -> const cl_mem& { return memory[i].handle; });
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].buffer != nullptr) kernel.setArg(index++, memory[i].shift);
  }
  for (const std::size_t end : ends) {
    if (is_padded) kernel.setArg(index++, cl_ulong{end});
  }
  cl::Event done;
  device.queue().enqueueNDRangeKernel(kernel, to_ndrange(slice_offsets(geometry, rows.begin), 3),
                                      to_ndrange(padded(extents, group), 3), to_ndrange(group, 3),
                                      &after, &done);
  return done;
}

}  // namespace defg::rt
