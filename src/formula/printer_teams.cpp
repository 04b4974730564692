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
  const std::string member = print(sharing.member).text;
  const std::string gap = signature_.fresh("gap");
  std::vector<Term> variables;
  for (const Total& total : totals) {
    variables.push_back(total.result);
    if (total.best) variables.push_back(*total.best);
  }
  std::unordered_map<Term, std::string> arrays;
  for (const Term& variable : variables)
    arrays[variable] = declare_local("shared", variable.type(), Schedule::team_group);
  const auto cell = [&](const Term& variable, const std::string& offset) {
    return local_term(fmt::format("{}[get_local_id(0){}]", arrays.at(variable), offset),
                      variable.type());
  };
  const auto publish = [&] {
    for (const Term& variable : variables) assign(cell(variable, ""), variable);
  };
  const auto take_in = [&](const Total& total) {
    const Term other = cell(total.result, " + " + gap);
    if (!total.best)
      return assign(total.result, ir::combined(total.reduction, total.result, other));
    const Term other_best = cell(*total.best, " + " + gap);
    const Term has_values =
        ir::operation(ir::Op::LessEqual, {total.first + local_term(gap), range.to});
    branch(
        ir::both(has_values, beats(total.reduction, other_best, other, *total.best, total.result)),
        [&] {
          assign(total.result, other);
          assign(*total.best, other_best);
        });
  };
  // The first `width` members each take in the totals of every `width`th of the first `count`.
  const auto gather = [&](const Term& width, const Term& count) {
    barrier();
    branch(ir::operation(ir::Op::Less, {sharing.member, width}), [&] {
      block(fmt::format("for (int {0} = {1}; {0} < (int){2}; {0} += {1})", gap, print(width).text,
                        print(count).text),
            [&] { std::ranges::for_each(totals, take_in); });
      publish();
    });
  };

  // Two wide levels leave most of a GPU's warps nothing to do, where a binary tree keeps all busy.
  constexpr int first_width = 16;
  publish();
  gather(ir::integer_term(first_width), sharing.size);
  gather(ir::integer_term(1), ir::least(sharing.size, ir::integer_term(first_width)));
  barrier();
  for (const Total& total : totals) assign(total.result, cell(total.result, " - " + member));
}

}  // namespace defg::formula
