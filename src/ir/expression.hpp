#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ir/location.hpp"
#include "ir/type.hpp"

namespace defg::ir {

struct Expr {
  enum class Kind { Integer, Real, String, Name, Element, Unary, Binary, Function };

  Kind kind = Kind::Integer;
  /// A number in decimal, a string's value, a name, or an operator as C spells it.
  std::string text = "0";
  Location at;
  std::vector<Expr> operands;
  /// Set by the checker; stays empty where it found an error.
  std::optional<Type> type;
};

constexpr auto spellings(Expr::Kind) {
  return std::array{"integer", "real", "string", "name", "element", "unary", "binary", "function"};
}

inline Expr name_expr(const Name& name) {
  return {Expr::Kind::Name, name.text, name.at};
}

/// Visits `expr` and everything inside it.
template <class AnyExpr, class Visitor>
void for_each_term(AnyExpr& expr, const Visitor& visit) {
  visit(expr);
  for (AnyExpr& operand : expr.operands) for_each_term(operand, visit);
}

/// C's precedence for a binary operator, higher binding tighter; 0 if `op` is not one.
int precedence_of(std::string_view op);
bool is_comparison(std::string_view op);
bool is_logical(std::string_view op);

/// The value of a compile-time constant.
using ConstantValue = std::variant<std::int64_t, double, std::string>;

/// Names that the language provides.
constexpr std::string_view reserved_prefix = "DEFG_";
constexpr std::string_view counter_name = "DEFG_CNT";
constexpr std::string_view seconds_name = "DEFG_SECS";
constexpr std::string_view escaped_name = "DEFG_ESCAPED";
constexpr std::string_view slice_begin_name = "DEFG_LO";
constexpr std::string_view slice_end_name = "DEFG_HI";

}  // namespace defg::ir
