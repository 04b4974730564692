#include "formula/approximations.hpp"

#include <array>
#include <span>

namespace defg::formula {
namespace {

constexpr ir::Type float_type{ir::Type::Base::Float};

// erf(x) = x P(x^2) / Q(x^2) to a relative 2e-8, by a minimax fit. The highest power comes first.
constexpr std::array erf_numerator{2.06646746e-6, 2.85063375e-4, 3.73839098e-3,
                                   5.26682213e-2, 1.89667851e-1, 1.12837911};
constexpr std::array erf_denominator{3.82700237e-5, 1.15738739e-3, 1.49143664e-2,
                                     1.13819383e-1, 5.01421511e-1, 1.0};
constexpr double erf_saturation = 3.9;

Term number(double value) {
  return ir::real_term(value, float_type);
}

Term polynomial(std::span<const double> coefficients, const Term& x) {
  Term value = number(coefficients.front());
  for (const double coefficient : coefficients.subspan(1)) value = value * x + number(coefficient);
  return value;
}

Term exceeds(const Term& value, double limit) {
  return ir::operation(ir::Op::Greater, {{Term::Call{"fabs"}, float_type, {value}}, number(limit)});
}

Term expanded(const Term& term) {
  if (!term.calls("erf") || term.type() != float_type) return term;
  const Term& x = term[0];
  const Term ratio = ir::operation(
      ir::Op::Divide, {x * polynomial(erf_numerator, x * x), polynomial(erf_denominator, x * x)});
  // A NaN exceeds nothing, and so stays.
  return ir::choice(ir::operation(ir::Op::BitOr, {exceeds(x, erf_saturation), exceeds(ratio, 1)}),
                    {Term::Call{"copysign"}, float_type, {number(1), x}}, ratio);
}

}  // namespace

void expand_slow_functions(ir::Compute compute, Output& out) {
  change_terms(compute, [](const Term& term) { return ir::rewritten(term, expanded); });
  out.add(std::move(compute));
}

}  // namespace defg::formula
