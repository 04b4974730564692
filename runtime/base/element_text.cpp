#include "defg/internal/element_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <vector>

#include "base/failure.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace defg::rt {
namespace {

template <class T>
WideNumber load(const std::byte* value) {
  if constexpr (std::is_same_v<T, bool>) {
    return *value == std::byte{0} ? 0 : 1;
  } else {
    T number;
    std::memcpy(&number, value, sizeof number);
    return static_cast<WideNumber>(number);
  }
}

template <class T>
Conversion store(WideNumber number, std::byte* value) {
  T result;
  if constexpr (std::is_integral_v<T>) {
    if (std::isnan(number)) return Conversion::NotAnInteger;
    if (number < std::numeric_limits<T>::min() || number > std::numeric_limits<T>::max()) {
      return Conversion::OutOfRange;
    }
    result = static_cast<T>(number);
    if (static_cast<WideNumber>(result) != number) return Conversion::NotAnInteger;
  } else {
    using Source = std::conditional_t<std::is_same_v<T, half>, double, WideNumber>;
    result = static_cast<T>(static_cast<Source>(number));
    if (std::isinf(static_cast<WideNumber>(result)) && !std::isinf(number)) {
      return Conversion::OutOfRange;
    }
  }
  std::memcpy(value, &result, sizeof result);
  return Conversion::Done;
}

template <class T>
Conversion parse_all(std::string_view text, T& number) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
    return Conversion::NotANumber;
  }
  return error == std::errc{} ? Conversion::Done : Conversion::OutOfRange;
}

// Judged on the digits, because rounding would pass 1.00000000000000000001 as an integer.
bool has_fraction(std::string_view real) {
  const std::string_view mantissa = real.substr(0, real.find_first_of("eE"));
  const std::size_t last_digit = mantissa.find_last_of("123456789");
  if (last_digit == std::string_view::npos) return false;
  int exponent = 0;
  if (mantissa.size() < real.size()) parse_all(real.substr(mantissa.size() + 1), exponent);
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  const auto decimals = static_cast<std::ptrdiff_t>(last_digit - point);
  return (decimals < 0 ? decimals + 1 : decimals) > exponent;
}

template <class T>
Conversion parse(std::string_view text, std::byte* value) {
  if constexpr (std::is_same_v<T, bool>) {
    const std::string word = lower_case(text);
    if (word == "true" || word == "false") return store<T>(word == "true" ? 1 : 0, value);
  } else if constexpr (!std::is_same_v<T, half>) {
    if (T number; parse_all(text, number) == Conversion::Done) {
      std::memcpy(value, &number, sizeof number);
      return Conversion::Done;
    }
  }
  // The slow path: 1e3 as an integer, a real that underflows to zero, and the failures.
  WideNumber number = 0;
  if (const Conversion result = parse_all(text, number); result != Conversion::Done) return result;
  if (std::is_integral_v<T> && std::isfinite(number) && has_fraction(text)) {
    return Conversion::NotAnInteger;
  }
  return store<T>(number, value);
}

// The double with the fewest digits that rounds to `number`.
double shortest(half number) {
  const double exact = static_cast<float>(number);
  for (int digits = 1; digits <= 5; ++digits) {
    double rounded = 0;
    parse_all(fmt::format("{:.{}g}", exact, digits), rounded);
    if (half(rounded).bits == number.bits) return rounded;
  }
  return exact;
}

template <class T>
void append_text(const std::byte* value, std::string& text) {
  if constexpr (std::is_same_v<T, bool>) {
    text += *value == std::byte{0} ? '0' : '1';
  } else {
    T number;
    std::memcpy(&number, value, sizeof number);
    if constexpr (std::is_same_v<T, half>) {
      text += fmt::to_string(shortest(number));
    } else {
      text += fmt::to_string(+number);
    }
  }
}

template <class... Types>
constexpr std::array<NumberType, sizeof...(Types)> number_types_of = {NumberType{
    element_type_of<Types>, load<Types>, store<Types>, parse<Types>, append_text<Types>}...};

}  // namespace

const NumberType& NumberType::of(ElementType type) {
  for (const NumberType& number :
       number_types_of<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                       std::uint32_t, std::int64_t, std::uint64_t, half, float, double,
                       long double>) {
    if (number.scalar == ElementType{type.kind, type.component_size}) return number;
  }
  throw Error(fmt::format("a {} has no text form", type.name()));
}

std::string NumberType::explain(Conversion failure, std::string_view text) const {
  if (failure == Conversion::OutOfRange) {
    return fmt::format("{} does not fit in {}", excerpt(text), scalar.name());
  }
  if (failure == Conversion::NotAnInteger) {
    return fmt::format("{} is not an integer, as {} requires", excerpt(text), scalar.name());
  }
  return fmt::format("{} is not a number", excerpt(text));
}

std::string format_element(ElementType type, const void* element) {
  const NumberType& number = NumberType::of(type);
  std::string text;
  for (std::size_t index = 0; index < type.width; ++index) {
    if (index > 0) text += ',';
    number.append_text(static_cast<const std::byte*>(element) + index * type.component_size, text);
  }
  return text;
}

void parse_element(ElementType type, std::string_view text, void* element) {
  const NumberType& number = NumberType::of(type);
  const auto commas = static_cast<std::size_t>(std::count(text.begin(), text.end(), ','));
  if (type.width > 1 && commas != 0 && commas + 1 != type.width) {
    throw Error(fmt::format("{} has {} components, but {} has {}", excerpt(text), commas + 1,
                            type.name(), type.width));
  }
  std::vector<std::byte> parsed(type.size());
  for (std::size_t index = 0; index < type.width; ++index) {
    const std::size_t comma = type.width > 1 ? text.find(',') : std::string_view::npos;
    const std::string_view component = trimmed(text.substr(0, comma));
    const Conversion result = number.parse(component, &parsed[index * type.component_size]);
    if (result != Conversion::Done) throw Error(number.explain(result, component));
    if (comma != std::string_view::npos) text.remove_prefix(comma + 1);
  }
  std::memcpy(element, parsed.data(), parsed.size());
}

}  // namespace defg::rt
