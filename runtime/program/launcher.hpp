#pragma once

#include <map>
#include <optional>
#include <span>

#include "defg/internal/kernel.hpp"
#include "device/device.hpp"
#include "planning/work_groups.hpp"

namespace defg::rt {

/// A launch's range and group as the program gave them, checked.
struct Geometry {
  cl_uint dimensions = 1;
  Extents range = {1, 1, 1};
  /// Binding unless the kernel has `free_groups`.
  std::optional<Extents> group;
};

/// A buffer's memory for one slice, and how many of the buffer's bytes come before it.
struct SliceMemory {
  cl_mem handle = nullptr;
  cl_ulong shift = 0;
};

/// One kernel's OpenCL side: its objects on each device, its work-groups and its arguments.
class Launcher {
 public:
  /// Some drivers keep ids in 32 signed bits, and an id is an offset plus a position.
  static constexpr std::size_t largest_offset = (std::size_t{1} << 30) - 1;

  Launcher(const KernelSource& source, const char* function, KernelTraits traits)
      : source_(source), function_(function), traits_(traits) {}

  const KernelTraits& traits() const { return traits_; }
  Geometry check_geometry(std::span<const Int> range, std::span<const Int> group) const;

  /// Waits for the build. Throws if the device cannot run this kernel.
  void prepare(Device& device);
  /// `handles` has an entry for each argument: the memory for a buffer, or null.
  /// The event is null unless the device is zero-copy, since nothing else needs one.
  cl::Event launch(Device& device, const Geometry& geometry, std::span<const Argument> arguments,
                   std::span<const cl_mem> handles);
  /// Runs `rows` of the range's last dimension. Devices may do this from several threads at once.
  cl::Event launch_slice(Device& device, const Geometry& geometry, Span rows,
                         std::span<const Argument> arguments, std::span<const SliceMemory> memory,
                         const std::vector<cl::Event>& after);

 private:
  struct Built {
    cl::Kernel exact;
    cl::Kernel padded;
    GroupLimits limits;
    std::size_t own_local_memory = 0;
    Extents last_range = {};
    Extents last_group = {};
    int ranges_seen = 0;
  };

  Extents group_for(const Device& device, Built& built, const Geometry& geometry) const;
  Extents group_for_slices(const Device& device, Built& built, const Geometry& geometry) const;
  void check_local_memory(const Device& device, const Built& built,
                          std::span<const Argument> arguments) const;

  const KernelSource& source_;
  const char* function_;
  KernelTraits traits_;
  std::map<std::size_t, Built> built_;
};

}  // namespace defg::rt
