#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <memory>

#include "defg/internal/argument.hpp"
#include "defg/internal/run.hpp"

namespace defg::rt {

class Launcher;

/// What the compiler found by reading the kernel.
struct KernelTraits {
  /// The result cannot depend on the work-group size. The source then has a second entry point,
  /// `defg_padded_NAME`, that takes the true extents as three more arguments.
  bool free_groups = false;
  bool uses_global_size = false;
  bool uses_double = false;
  bool uses_printf = false;
  std::array<std::size_t, 3> required_group = {};
};

class Kernel {
 public:
  Kernel(Run& run, const KernelSource& source, const char* function, KernelTraits traits);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  /// Queues the kernel on the first device. `group` may be empty.
  void execute(std::initializer_list<Int> range, std::initializer_list<Int> group,
               std::initializer_list<Argument> arguments);

 private:
  Run& run_;
  std::unique_ptr<Launcher> launcher_;
};

}  // namespace defg::rt
