#include "formula/intervals.hpp"

#include "formula/prover.hpp"
#include "ir/linear.hpp"

namespace defg::formula {
namespace {

bool share_an_index(const std::set<int>& seen, const Term& term) {
  return std::ranges::any_of(term.indexes(), [&](int id) { return seen.contains(id); });
}

/// Unrolling and fusing copy a reduction, so one index may have several ranges.
std::optional<Interval> interval_of_index(const Term& index, const Ranges& ranges) {
  std::optional<Interval> all;
  for (const ir::IndexRange& range : ranges) {
    if (range.index != index) continue;
    const std::optional<Interval> from = interval_of(range.from, ranges);
    const std::optional<Interval> to = interval_of(range.to, ranges);
    if (!from || !to) return std::nullopt;
    all = all ? Interval{ir::least(all->low, from->low), ir::greatest(all->high, to->high), false}
              : Interval{from->low, to->high, range.is_uniform()};
  }
  return all;
}

std::optional<Interval> interval_of_atom(const Term& atom, const Ranges& ranges) {
  if (atom.is_uniform()) return Interval{atom, atom};
  if (atom.as<Term::Index>() != nullptr) return interval_of_index(atom, ranges);
  const bool is_monotonic = atom.is(ir::Op::Multiply) || atom.calls("min") || atom.calls("max") ||
                            (atom.is(ir::Op::Divide) && atom[1].integer() > 0);
  if (!is_monotonic || atom.type() != ir::integer_type) return std::nullopt;
  const std::size_t side = atom[1].is_uniform() ? 0 : 1;
  const std::optional<Interval> inner =
      atom[1 - side].is_uniform() ? interval_of(atom[side], ranges) : std::nullopt;
  if (!inner) return std::nullopt;
  const auto at = [&](const Term& end) {
    std::vector<Term> operands = atom.operands();
    operands[side] = end;
    return ir::rebuilt(atom, std::move(operands));
  };
  const Term first = at(inner->low);
  const Term last = at(inner->high);
  if (!atom.is(ir::Op::Multiply)) return Interval{first, last, inner->is_exact};
  return Interval{ir::least(first, last), ir::greatest(first, last), inner->is_exact};
}

}  // namespace

std::optional<Interval> interval_of(const Term& term, const Ranges& ranges) {
  const ir::Linear linear(term);
  Interval sum{ir::integer_term(linear.constant), ir::integer_term(linear.constant)};
  std::set<int> seen;
  for (const auto& [atom, factor] : linear.parts) {
    const std::optional<Interval> part = interval_of_atom(atom, ranges);
    constexpr std::size_t longest = 200;
    if (!part || sum.low.size() + sum.high.size() > longest) return std::nullopt;
    const ir::Op op = factor > 0 ? ir::Op::Add : ir::Op::Subtract;
    const Term times = ir::integer_term(std::abs(factor));
    sum = {ir::operation(op, {sum.low, times * (factor > 0 ? part->low : part->high)}),
           ir::operation(op, {sum.high, times * (factor > 0 ? part->high : part->low)}),
           sum.is_exact && part->is_exact && !share_an_index(seen, atom)};
    seen.insert(atom.indexes().begin(), atom.indexes().end());
  }
  return sum;
}

bool lie_apart(const std::vector<Term>& first, const std::vector<Term>& second,
               const Ranges& ranges) {
  for (std::size_t axis = 0; first.size() == second.size() && axis < first.size(); ++axis) {
    const std::optional<Interval> a = interval_of(first[axis], ranges);
    const std::optional<Interval> b = interval_of(second[axis], ranges);
    if (a && b &&
        (Prover().is_at_most(a->high + 1, b->low) || Prover().is_at_most(b->high + 1, a->low)))
      return true;
  }
  return false;
}

std::optional<Term> length_of(const Term& from, const Term& to, const Ranges& loops) {
  if (to.calls("min")) {
    std::optional<Term> first = length_of(from, to[0], loops);
    if (first) return first;
  }
  const std::optional<Interval> lengths = interval_of(to - from + 1, loops);
  return lengths ? std::optional(lengths->high) : std::nullopt;
}

}  // namespace defg::formula
