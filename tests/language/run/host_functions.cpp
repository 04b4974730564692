#include <numeric>
#include <stdexcept>

#include "host_functions.defg.hpp"

namespace host_functions_app {

void count_up(std::int32_t length, std::int32_t& n, defg::Array<std::int32_t>& numbers) {
  n = length;
  numbers.resize(static_cast<std::size_t>(length));
  std::iota(numbers.begin(), numbers.end(), 1);
}

void describe(const std::string& prefix, std::span<const std::int32_t> numbers, std::string& text) {
  text = prefix + std::to_string(std::accumulate(numbers.begin(), numbers.end(), 0));
}

void append(defg::Array<std::int32_t>& numbers) {
  numbers.resize(numbers.size() + 1);
}

void refuse(const std::string& reason) {
  throw std::runtime_error(reason);
}

}  // namespace host_functions_app
