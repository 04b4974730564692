// The host functions here take their data from standard input and print their results, as integers.
#pragma once

#include <cstdint>
#include <cstdio>
#include <defg/array.hpp>
#include <span>
#include <stdexcept>

inline std::int32_t read_number() {
  std::int32_t number = 0;
  if (std::scanf("%d", &number) != 1) throw std::runtime_error("too few numbers");
  return number;
}

template <class T>
void resize(defg::Array<T>& array, std::int32_t count) {
  array.resize(static_cast<std::size_t>(count));
}

inline void read_numbers(defg::Array<std::int32_t>& numbers, std::int32_t count) {
  resize(numbers, count);
  for (std::int32_t& number : numbers) number = read_number();
}

inline void print_numbers(std::span<const std::int32_t> numbers, std::int32_t count) {
  if (std::ssize(numbers) != count) throw std::runtime_error("a buffer has the wrong length");
  for (const std::int32_t number : numbers) std::printf("%d\n", number);
}
