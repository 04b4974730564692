#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

#include "defg/types.hpp"

namespace defg::rt {

/// Holds every value of every scalar type exactly.
using WideNumber = long double;
static_assert(std::numeric_limits<WideNumber>::digits >= 64);

/// Room for one value of any scalar type.
using NumberBytes = std::array<std::byte, sizeof(WideNumber)>;

enum class Conversion { Done, NotANumber, NotAnInteger, OutOfRange };

/// The operations on one scalar type, chosen at run time. Values need no alignment.
struct NumberType {
  /// The type of the components of `type`. Throws for a struct.
  static const NumberType& of(ElementType type);

  /// Why the value spelled `text` could not be converted.
  std::string explain(Conversion failure, std::string_view text) const;
  /// Adds `term` to `total`.
  Conversion add(const std::byte* term, std::byte* total) const {
    return store(load(total) + load(term), total);
  }

  ElementType scalar;
  WideNumber (*load)(const std::byte* value);
  Conversion (*store)(WideNumber number, std::byte* value);
  Conversion (*parse)(std::string_view text, std::byte* value);
  void (*append_text)(const std::byte* value, std::string& text);
};

}  // namespace defg::rt
