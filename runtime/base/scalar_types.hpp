#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "defg/internal/operation.hpp"
#include "defg/types.hpp"

namespace defg::rt {

/// Calls `visit` with a value of the C++ type of one of `type`'s components. A `bool` is a byte.
template <class Visitor>
auto with_component_type(ElementType type, const Visitor& visit) {
  const bool is_real = type.kind == ElementType::Kind::Real;
  const bool is_signed = type.kind == ElementType::Kind::Signed;
  switch (type.component_size) {
    case 1: return is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
    case 2:
      return is_real ? visit(half{}) : is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
    case 4:
      return is_real ? visit(float{}) : is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
    default:
      return is_real ? visit(double{}) : is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
  }
}

/// As a kernel would do it: integer sums wrap, and `min` and `max` pass over a NaN.
template <class T>
T combine(Operation operation, T a, T b) {
  if constexpr (std::is_same_v<T, half>) {
    return half(combine<float>(operation, a, b));
  } else if constexpr (std::is_floating_point_v<T>) {
    if (operation == Operation::Min) return std::fmin(a, b);
    return operation == Operation::Max ? std::fmax(a, b) : a + b;
  } else {
    switch (operation) {
      case Operation::Min: return std::min(a, b);
      case Operation::Max: return std::max(a, b);
      case Operation::And: return static_cast<T>(a & b);
      case Operation::Or: return static_cast<T>(a | b);
      default: __builtin_add_overflow(a, b, &a); return a;
    }
  }
}

}  // namespace defg::rt
