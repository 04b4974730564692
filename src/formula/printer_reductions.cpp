// The loops of reductions.
#include "formula/patterns.hpp"
#include "formula/printer.hpp"

namespace defg::formula {
namespace {

/// A longer sum of reals is made of partial sums.
constexpr std::int64_t block_length = 128;

/// Adds the largest terms that `term` always needs, and that do not change with the index.
void add_invariants(const Term& term, const Term& index, std::unordered_set<Term>& seen,
                    std::vector<Term>& found) {
  if (term.operands().empty() || !seen.insert(term).second) return;
  if (!term.uses(index)) {
    if (term.type() != ir::integer_type || ir::has_term<Term::Load>({term})) found.push_back(term);
    return;
  }
  for (std::size_t operand = 0; operand < term.operands().size(); ++operand) {
    if (term.always_needs(operand)) add_invariants(term[operand], index, seen, found);
  }
}

bool holds(const Term& outer, const Term& inner) {
  return ir::any_term({outer}, [&](const Term& term) { return term == inner; });
}

}  // namespace

void Printer::compute(const std::vector<Term>& values, const std::optional<Team>& team) {
  prepare(values);
  reduce_all(values, team);
}

void Printer::reduce_all(const std::vector<Term>& roots, const std::optional<Team>& sharing) {
  std::vector<Term> pending = outer_reductions(roots);
  std::erase_if(pending, [&](const Term& term) {
    return varies(term[1]) || varies(term[2]) || is_known(term);
  });
  std::ranges::stable_sort(pending, {}, &Term::size);
  while (!pending.empty()) {
    std::vector<Term> reductions;
    std::vector<Term> later;
    const Term& first = pending.front();
    for (const Term& term : pending) {
      const auto is_inside = [&](const Term& other) { return holds(term, other); };
      const bool joins = term[1] == first[1] && term[2] == first[2] &&
                         std::ranges::none_of(reductions, is_inside) &&
                         std::ranges::none_of(later, is_inside);
      (joins ? reductions : later).push_back(term);
    }
    reduce(reductions, sharing);
    pending = std::move(later);
  }
}

Printer::Total Printer::start_total(ir::Reduction reduction, const Term& value, const Term& first,
                                    const Term& like) {
  const Term identity = ir::identity_of(reduction, value.type());
  if (!ir::gives_index(reduction))
    return {reduction, value, first, declare("total", like, identity)};
  return {reduction, value, first, declare("at", like, ir::integer_term(-1)),
          declare("best", like, identity)};
}

void Printer::reduce(const std::vector<Term>& reductions, const std::optional<Team>& sharing) {
  const Term index = new_index(reductions[0][0].as<Term::Index>()->name);
  const ir::IndexRange range{index, settle(reductions[0][1]), settle(reductions[0][2])};
  const std::optional<WorkGroup> outer = group;
  if (group && group->sharers_of(reductions[0][1] + reductions[0][2]) < group->sharers_of(index))
    group.reset();
  const bool is_along_memory = std::ranges::any_of(reductions, runs_along_memory);
  const bool is_shared = sharing && (is_along_memory || shares_any_reduction);
  const Term first = is_shared ? range.from + sharing->member : range.from;
  std::vector<Total> totals;
  std::vector<Term> values;
  std::vector<Term> invariants;
  std::unordered_set<Term> seen;
  for (const Term& reduction : reductions) {
    const Term& value = values.emplace_back(ir::substituted(reduction[3], {{reduction[0], index}}));
    totals.push_back(start_total(reduction.as<Term::Reduce>()->reduction, value, first, reduction));
    add_invariants(value, index, seen, invariants);
  }
  prepare(values);
  const bool suits_lanes = is_along_memory && std::ranges::none_of(totals, [](const Total& total) {
                             return total.best.has_value();
                           });
  const std::int64_t length =
      ir::count_of(ir::range_of(reductions[0])).integer().value_or(INT64_MAX);
  // An empty range vouches for no subscript inside it.
  const bool is_safe = invariants.empty() || (length > 0 && length < INT64_MAX);
  branch(is_safe ? ir::integer_term(1, ir::truth_type)
                 : ir::operation(ir::Op::LessEqual, {range.from, range.to}),
         [&] {
           reduce_all(invariants);
           for (const Term& invariant : invariants) settle(invariant);
           if (is_shared) {
             for_team_size(sharing->size, [&](const Term& size) {
               accumulate_in_blocks(totals, {index, first, range.to}, size);
             });
           } else if (!lanes && reduction_lanes > 1 && length >= reduction_lanes && suits_lanes &&
                      has_only_numbers(values, index)) {
             accumulate_in_lanes(totals, range);
           } else if (length <= block_length) {
             accumulate(totals, range, ir::integer_term(1));
           } else {
             accumulate_in_blocks(totals, range, ir::integer_term(1));
           }
         });
  group = outer;
  if (is_shared) combine_team(totals, range, *sharing);
  for (std::size_t place = 0; place < reductions.size(); ++place)
    scopes_.back()[reductions[place]] = print(totals[place].result);
}

std::vector<Term> Printer::values_in(const std::vector<Total>& totals) {
  std::vector<Term> values;
  std::ranges::transform(totals, std::back_inserter(values), &Total::value);
  return values;
}

void Printer::update(const std::vector<Total>& totals, const Term& index) {
  using enum ir::Op;
  reduce_all(values_in(totals));
  for (const Total& total : totals) {
    if (!total.best) {
      assign(total.result, ir::combined(total.reduction, total.result, total.value));
      continue;
    }
    // The first NaN wins, and then the first of equals.
    const Term value = settle(total.value);
    const Term& best = *total.best;
    const Term is_no_better = ir::operation(
        total.reduction == ir::Reduction::ArgMin ? GreaterEqual : LessEqual, {value, best});
    Term is_better = ir::operation(Not, {is_no_better});
    if (best.type().has_reals())
      is_better = ir::operation(BitAnd, {is_better, ir::operation(Equal, {best, best})});
    const Term is_first = ir::operation(Equal, {index, total.first});
    const Term wins = settle(ir::operation(BitOr, {is_first, is_better}));
    assign(total.result, ir::choice(wins, index, total.result));
    assign(best, ir::converted(ir::choice(wins, value, best), best.type()));
  }
}

bool Printer::try_to_jam(const std::vector<Total>& totals, const ir::IndexRange& range) {
  if (jam == 1 || !gains_by_jam(values_in(totals), range.index)) return false;
  // The passes past the end repeat the last one, and are then ignored.
  std::vector<std::vector<Total>> passes(static_cast<std::size_t>(jam), totals);
  std::vector<Term> values;
  for (std::int64_t pass = 0; std::vector<Total> & own : passes) {
    const Term index = pass == 0 ? range.index : ir::least(range.index + pass, range.to);
    for (Total& total : own)
      total.value = values.emplace_back(ir::substituted(total.value, {{range.index, index}}));
    ++pass;
  }
  loop(range, ir::integer_term(jam), [&] {
    compute(values);
    update(passes.front(), range.index);
    for (std::size_t pass = 1; pass < passes.size(); ++pass) {
      const Term index = range.index + static_cast<std::int64_t>(pass);
      branch(ir::operation(ir::Op::LessEqual, {index, range.to}),
             [&] { update(passes[pass], index); });
    }
  });
  return true;
}

void Printer::accumulate(const std::vector<Total>& totals, const ir::IndexRange& range,
                         const Term& step) {
  if (step.integer() == 1 && (try_to_jam(totals, range) || try_to_stage(totals, range))) return;
  overlapped_loop(range, step, values_in(totals), [&](const Term& index) {
    std::vector<Total> own = totals;
    for (Total& total : own) total.value = ir::substituted(total.value, {{range.index, index}});
    if (index != range.index) prepare(values_in(own));
    update(own, index);
  });
}

void Printer::accumulate_in_blocks(const std::vector<Total>& totals, const ir::IndexRange& range,
                                   const Term& step) {
  std::vector<std::pair<std::size_t, Term>> errors;
  for (std::size_t place = 0; place < totals.size(); ++place) {
    const Term& result = totals[place].result;
    if (totals[place].reduction == ir::Reduction::Sum && result.type().has_reals())
      errors.emplace_back(place, declare("error", result, ir::real_term(0, result.type())));
  }
  if (errors.empty()) return accumulate(totals, range, step);
  const Term start = new_index("block");
  const Term stride = step * ir::integer_term(block_length);
  loop({start, range.from, range.to}, stride, [&] {
    std::vector<Total> parts = totals;
    for (const auto& [place, error] : errors)
      parts[place].result = declare("part", error, ir::real_term(0, error.type()));
    accumulate(parts, {range.index, start, ir::least(start + stride - 1, range.to)}, step);
    // Knuth's two-sum finds what each addition loses.
    for (const auto& [place, error] : errors) {
      const Term& total = totals[place].result;
      const Term& part = parts[place].result;
      const Term sum = settle(total + part);
      const Term added = settle(sum - total);
      assign(error, error + ((total - (sum - added)) + (part - added)));
      assign(total, sum);
    }
  });
  for (const auto& [place, error] : errors) {
    const Term& total = totals[place].result;
    assign(total, ir::choice(ir::operation(ir::Op::Equal, {error, error}), total + error, total));
  }
}

void Printer::accumulate_in_lanes(const std::vector<Total>& totals, const ir::IndexRange& range) {
  const int width = reduction_lanes;
  const Term step = ir::integer_term(width);
  const Term end =
      settle(range.from + ir::operation(ir::Op::Divide, {ir::count_of(range), step}) * step);
  lanes = Lanes{range.index, width};
  std::vector<Total> vectors;
  vectors.reserve(totals.size());
  for (const Total& total : totals)
    vectors.push_back(start_total(total.reduction, total.value, range.from, range.index));
  // The loop's own index is that of the first lane.
  accumulate_in_blocks(vectors, {range.index, range.from, end - 1}, step);
  lanes.reset();
  for (std::size_t place = 0; place < totals.size(); ++place) {
    const ir::Type::Base base = totals[place].result.type().base;
    Term all = local_term(vectors[place].result.as<Term::Local>()->name, {base, width});
    for (int half = width / 2; half >= 1; half /= 2) {
      all = settle(ir::combined(totals[place].reduction,
                                {Term::Components{"lo"}, {base, half}, {all}},
                                {Term::Components{"hi"}, {base, half}, {all}}));
    }
    assign(totals[place].result, all);
  }
  const int outer_lanes = std::exchange(reduction_lanes, 1);
  accumulate(totals, {range.index, end, range.to}, ir::integer_term(1));
  reduction_lanes = outer_lanes;
}

}  // namespace defg::formula
