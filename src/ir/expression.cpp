#include "ir/expression.hpp"

#include <utility>

namespace defg::ir {
namespace {

enum Precedence : int { Or = 1, And, BitOr, BitXor, BitAnd, Equality, Order, Shift, Sum, Product };

constexpr std::array<std::pair<std::string_view, Precedence>, 18> binary_operators{{
    {"||", Or},
    {"&&", And},
    {"|", BitOr},
    {"^", BitXor},
    {"&", BitAnd},
    {"==", Equality},
    {"!=", Equality},
    {"<", Order},
    {"<=", Order},
    {">", Order},
    {">=", Order},
    {"<<", Shift},
    {">>", Shift},
    {"+", Sum},
    {"-", Sum},
    {"*", Product},
    {"/", Product},
    {"%", Product},
}};

}  // namespace

int precedence_of(std::string_view op) {
  for (const auto& [spelling, precedence] : binary_operators) {
    if (op == spelling) return precedence;
  }
  return 0;
}

bool is_comparison(std::string_view op) {
  return precedence_of(op) == Equality || precedence_of(op) == Order;
}

bool is_logical(std::string_view op) {
  return precedence_of(op) == Or || precedence_of(op) == And;
}

}  // namespace defg::ir
