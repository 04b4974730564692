// Work-items that share a reduction, and combine their totals in local memory.
#include <fmt/core.h>

#include "formula/printer.hpp"

namespace defg::formula {
namespace {

/// The first NaN wins, and then the first of the best.
Term beats(ir::Reduction reduction, const Term& value, const Term& at, const Term& rival,
           const Term& rival_at) {
  using enum ir::Op;
  const auto is_better = [&](const Term& one, const Term& other) {
    Term is_beyond =
        ir::operation(reduction == ir::Reduction::ArgMin ? Less : Greater, {one, other});
    if (!one.type().has_reals()) return is_beyond;
    const Term is_only_nan = ir::operation(
        BitAnd, {ir::operation(NotEqual, {one, one}), ir::operation(Equal, {other, other})});
    return ir::operation(BitOr, {is_beyond, is_only_nan});
  };
  return ir::choice(ir::operation(Less, {at, rival_at}),
                    ir::operation(Not, {is_better(rival, value)}), is_better(value, rival));
}

}  // namespace

// No barrier may be inside, since PoCL 3.1 miscompiles one that stands in both arms of a branch.
void Printer::for_team_size(const Term& size, const std::function<void(const Term&)>& body) {
  const Term whole = ir::integer_term(Schedule::team_group);
  branch(
      ir::operation(ir::Op::Equal, {size, whole}), [&] { body(whole); }, [&] { body(size); });
}

void Printer::combine_team(const std::vector<Total>& totals, const ir::IndexRange& range,
                           const Team& sharing) {
  const std::string gap = signature_.fresh("gap");
  const std::string member = print(sharing.member).text;
  std::unordered_map<Term, std::string> arrays;
  const auto cell = [&](const Term& variable, const std::string& offset = "") {
    return local_term(fmt::format("{}[get_local_id(0){}]", arrays.at(variable), offset),
                      variable.type());
  };
  const auto publish = [&](const Term& variable) {
    arrays[variable] = declare_local("shared", variable.type(), Schedule::team_group);
    assign(cell(variable), variable);
  };
  for (const Total& total : totals) {
    publish(total.result);
    if (total.best) publish(*total.best);
  }

  const auto combine = [&](const Total& total) {
    const Term own = cell(total.result);
    const Term other = cell(total.result, " + " + gap);
    if (!total.best) return assign(own, ir::combined(total.reduction, own, other));
    const Term own_best = cell(*total.best);
    const Term other_best = cell(*total.best, " + " + gap);
    const Term has_values =
        ir::operation(ir::Op::LessEqual, {total.first + local_term(gap), range.to});
    branch(ir::both(has_values, beats(total.reduction, other_best, other, own_best, own)), [&] {
      assign(own, other);
      assign(own_best, other_best);
    });
  };
  block(fmt::format("for (int {0} = {1} / 2; {0} > 0; {0} /= 2)", gap, print(sharing.size).text),
        [&] {
          barrier();
          block(fmt::format("if ({} < {})", member, gap),
                [&] { std::ranges::for_each(totals, combine); });
        });
  barrier();
  for (const Total& total : totals) assign(total.result, cell(total.result, " - " + member));
}

}  // namespace defg::formula
