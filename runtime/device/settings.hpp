#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace defg::rt {

/// The `DEFG_` environment variables. One that is empty counts as unset.
struct Settings {
  /// Throws if a value makes no sense.
  static Settings from_environment();

  std::vector<std::string> devices;
  std::optional<std::size_t> device_memory;
  bool zero_copy = true;
  bool verify = false;
};

}  // namespace defg::rt
