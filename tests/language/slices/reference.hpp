// What the morsels of these tests compare results with. A difference fails the run.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <limits>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace reference {

/// From 1 to 1000: never 0, which is what a forgotten transfer leaves.
inline std::vector<int> noise(std::size_t count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<int> values(count);
  for (int& value : values) value = static_cast<int>(1 + random() % 1000);
  return values;
}

template <class Range>
void fill_with_noise(Range& values, unsigned seed = 1) {
  std::ranges::copy(noise(values.size(), seed), values.begin());
}

/// Holds every 64-bit integer exactly, on the platforms that PoCL serves.
using Wide = long double;

template <class T>
Wide widened(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<Wide>(value);
  } else {
    return static_cast<double>(value);
  }
}

template <class A, class B>
void expect(const std::string& what, A actual, B expected) {
  if (widened(actual) == widened(expected)) return;
  throw std::runtime_error(what + " is " + std::to_string(widened(actual)) + ", not " +
                           std::to_string(widened(expected)));
}

template <class A, class B>
void expect_all(const std::string& what, const A& actual, const B& expected) {
  expect("the size of " + what, actual.size(), expected.size());
  for (std::size_t index = 0; index < actual.size(); ++index) {
    if (widened(actual[index]) == widened(expected[index])) continue;
    expect(what + "[" + std::to_string(index) + "]", actual[index], expected[index]);
  }
}

/// The kernel `blur` of stencil.cl.
inline std::vector<int> blurred(std::vector<int> cells, std::size_t width, std::size_t reach,
                                int steps = 1) {
  const std::size_t distance = reach * width;
  for (int step = 0; step < steps; ++step) {
    const std::vector<int> old = cells;
    for (std::size_t at = 0; at < old.size(); ++at) {
      const int above = at >= distance ? old[at - distance] : 0;
      const int below = at + distance < old.size() ? old[at + distance] : 0;
      cells[at] = 1 + (above + 2 * old[at] + 3 * below) % 1009;
    }
  }
  return cells;
}

enum class Op { Sum, Min, Max };
enum Variant { Inclusive = 0, Exclusive = 1, Reverse = 2 };

template <class T>
Wide identity(Op op) {
  if (op == Op::Sum) return 0;
  if constexpr (std::is_integral_v<T>) {
    return op == Op::Min ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  } else {
    return op == Op::Min ? HUGE_VALL : -HUGE_VALL;
  }
}

inline Wide combined(Op op, Wide a, Wide b) {
  return op == Op::Sum ? a + b : op == Op::Min ? std::min(a, b) : std::max(a, b);
}

/// The data must be such that no sum is rounded.
template <class T, class Result>
void expect_reduced(Op op, std::span<const T> values, Result result) {
  Wide total = identity<T>(op);
  for (const T value : values) total = combined(op, total, widened(value));
  expect("the total", result, total);
}

template <class T>
void expect_norm(std::span<const T> values, double result) {
  Wide squares = 0;
  for (const T value : values) squares += widened(value) * widened(value);
  if (!(std::abs(result / std::sqrt(squares) - 1) < 1e-10)) {
    expect("the norm", result, std::sqrt(squares));
  }
}

template <class T>
void expect_scanned(Op op, std::span<const T> values, std::span<const T> result,
                    int variant = Inclusive) {
  std::vector<Wide> expected(values.size());
  Wide total = identity<T>(op);
  for (std::size_t step = 0; step < values.size(); ++step) {
    const std::size_t at = (variant & Reverse) != 0 ? values.size() - 1 - step : step;
    const Wide next = combined(op, total, widened(values[at]));
    expected[at] = (variant & Exclusive) != 0 ? total : next;
    total = next;
  }
  expect_all("the scan", result, expected);
}

}  // namespace reference
