#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "defg/internal/numbers.hpp"

namespace defg::rt {

constexpr std::size_t divide_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step;
}

constexpr std::size_t align_up(std::size_t value, std::size_t step) {
  return divide_up(value, step) * step;
}

constexpr std::size_t align_down(std::size_t value, std::size_t step) {
  return value / step * step;
}

/// For people: `512 bytes`, `1.5 GiB`.
std::string bytes_text(std::size_t bytes);

/// As a declaration has them: `( 640, 480 )`.
std::string sizes_text(const std::vector<Int>& sizes);

}  // namespace defg::rt
