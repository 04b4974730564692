// Folding on the host: the totals that parts of a buffer give, and the parts that lie here.
#pragma once

#include <cstddef>
#include <span>

#include "defg/internal/fold.hpp"

namespace defg::rt {

__extension__ using WideInteger = __int128;

/// Exact for integers. A norm's total is the sum of squares, and is always real.
struct Total {
  WideInteger integer = 0;
  long double real = 0;
};

/// One operation on one type of element.
struct Folding {
  ElementType type;
  Operation operation;

  bool is_real() const {
    return type.kind == ElementType::Kind::Real || operation == Operation::Norm;
  }

  Total identity() const;
  Total combined(const Total& a, const Total& b) const;
  Total total_of(std::span<const std::byte> elements) const;
  /// As an element, which for an integer sum wraps.
  void store(const Total& total, void* element) const;
  /// `to` may be `from`. The scan starts from `carry`.
  void scan(std::span<const std::byte> from, std::byte* to, const Total& carry,
            ScanOptions options) const;
};

}  // namespace defg::rt
