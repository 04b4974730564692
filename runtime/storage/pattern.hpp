#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace defg::rt {

/// One element, repeated.
class Pattern {
 public:
  /// Zeros.
  Pattern() : unit_(1) {}
  explicit Pattern(std::span<const std::byte> element);

  /// The shortest run of bytes that the element is a repetition of.
  std::span<const std::byte> unit() const { return unit_; }
  bool is_zero() const { return unit_.size() == 1 && unit_[0] == std::byte{0}; }
  /// OpenCL fills only with a power of two of bytes, up to 128.
  bool suits_devices() const;

  /// `bytes` must hold whole elements.
  void fill(std::span<std::byte> bytes) const;

 private:
  std::vector<std::byte> unit_;
};

}  // namespace defg::rt
