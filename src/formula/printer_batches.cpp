// Loops whose passes overlap, so that a GPU has several loads under way.
#include "formula/costs.hpp"
#include "formula/printer.hpp"
#include "formula/staging.hpp"

namespace defg::formula {

void Printer::overlapped_loop(const ir::IndexRange& range, const Term& step,
                              const std::vector<Term>& values,
                              const std::function<void(const Term&)>& pass) {
  constexpr std::size_t most_cost = 60;
  const auto single_pass = [&] { pass(range.index); };
  const bool is_in_team = !lanes && step.integer() != 1;
  if (batch == 1 && !is_in_team) return loop(range, step, single_pass);
  ir::Substitution known;
  for (const Term& reduction : outer_reductions(values)) {
    if (is_known(reduction)) known.emplace(reduction, settle(reduction));
  }
  std::vector<Term> work = values;
  for (Term& value : work) value = ir::substituted(value, known);
  std::vector<Term> loads = loads_of_each_pass(values, range.index);
  // What all work-items read alike comes from a cache.
  if (!is_in_team)
    std::erase_if(loads, [](const Term& load) { return load.indexes().size() == 1; });
  if (batch == 1 || !step.integer() || loads.empty() || cost_of(work) > most_cost ||
      ir::has_term<Term::Reduce>(work))
    return loop(range, step, single_pass, is_in_team ? unrolling_for(work, range.index) : 1);

  // Told to unroll the loop, a GPU's compiler may still wait for each load in turn.
  const std::int64_t distance = *step.integer();
  const Term stride = ir::integer_term(batch * distance);
  const Term batches =
      ir::operation(ir::Op::Divide, {ir::count_of(range) + (distance - 1), stride});
  const Term end = settle(range.from + batches * stride);
  loop({range.index, range.from, end - stride}, stride, [&] {
    for (std::int64_t number = 0; number < batch; ++number) {
      for (const Term& load : loads)
        settle(ir::substituted(load, {{range.index, range.index + number * distance}}));
    }
    for (std::int64_t number = 0; number < batch; ++number) pass(range.index + number * distance);
  });
  loop({range.index, end, range.to}, step, single_pass);
}

}  // namespace defg::formula
