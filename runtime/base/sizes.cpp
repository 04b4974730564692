#include "base/sizes.hpp"

#include <fmt/core.h>

namespace defg::rt {

std::string bytes_text(std::size_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  auto amount = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  for (; amount >= 1024; ++prefix) amount /= 1024;
  return fmt::format("{:.4g} {}iB", amount, *prefix);
}

std::string sizes_text(const std::vector<Int>& sizes) {
  std::string list;
  for (const Int size : sizes) list += (list.empty() ? "" : ", ") + text(size);
  return "( " + list + " )";
}

}  // namespace defg::rt
