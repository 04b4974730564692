#include <algorithm>
#include <cmath>
#include <limits>

#include "defg/types.hpp"

namespace defg {
namespace {

constexpr int fraction_bits = 10;
constexpr int lowest_exponent = -14;
constexpr unsigned sign_bit = 0x8000;
constexpr unsigned infinity_bits = 0x7C00;
constexpr unsigned nan_bits = 0x7E00;

unsigned magnitude_bits(double magnitude) {
  if (std::isnan(magnitude)) return nan_bits;
  if (magnitude >= 0x1p16) return infinity_bits;
  const int exponent = std::max(std::ilogb(magnitude), lowest_exponent);
  // The significand's leading 1, and any carry from rounding, add into the exponent field.
  const double significand = std::nearbyint(std::ldexp(magnitude, fraction_bits - exponent));
  return (static_cast<unsigned>(exponent - lowest_exponent) << fraction_bits) +
         static_cast<unsigned>(significand);
}

float magnitude_of(unsigned bits) {
  if (bits > infinity_bits) return std::numeric_limits<float>::quiet_NaN();
  if (bits == infinity_bits) return std::numeric_limits<float>::infinity();
  const unsigned steps = std::max(bits >> fraction_bits, 1U) - 1;
  return std::ldexp(static_cast<float>(bits - (steps << fraction_bits)),
                    static_cast<int>(steps) + lowest_exponent - fraction_bits);
}

}  // namespace

half::half(double value)
    : bits(static_cast<std::uint16_t>((std::signbit(value) ? sign_bit : 0) |
                                      magnitude_bits(std::fabs(value)))) {}

half::operator float() const {
  const float magnitude = magnitude_of(bits & ~sign_bit);
  return (bits & sign_bit) != 0 ? -magnitude : magnitude;
}

}  // namespace defg
