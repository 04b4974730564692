#include "formula/staging.hpp"

#include "formula/patterns.hpp"

namespace defg::formula {
namespace {

void add_needed_loads(const Term& term, std::unordered_set<Term>& seen, std::vector<Term>& found) {
  if (!seen.insert(term).second) return;
  if (term.as<Term::Load>() != nullptr) return found.push_back(term);
  for (std::size_t operand = 0; operand < term.operands().size(); ++operand) {
    if (term.always_needs(operand)) add_needed_loads(term[operand], seen, found);
  }
}

}  // namespace

std::vector<Term> loads_of_each_pass(const std::vector<Term>& values, const Term& index) {
  std::vector<Term> loads;
  std::unordered_set<Term> seen;
  for (const Term& value : values) add_needed_loads(value, seen, loads);
  std::erase_if(loads, [&](const Term& load) { return !load.uses(index); });
  return loads;
}

bool gains_by_staging(const Term& load, const WorkGroup& group) {
  const auto needs_device = [](const Term& term) {
    return term.as<Term::Load>() != nullptr || term.as<Term::Reduce>() != nullptr ||
           term.as<Term::Fault>() != nullptr;
  };
  if (load.as<Term::Load>()->is_guarded || ir::any_term(load.operands(), needs_device))
    return false;
  // Only a tile's spare work-items are clamped.
  const Term unclamped = ir::rewritten(load, [&](const Term& term) {
    return term.calls("min") && term[0].uses(group.members[0]) ? term[0] : term;
  });
  return group.sharers_of(load) > 1 || !is_contiguous(unclamped, group.members[0]);
}

Staging staging_for(const std::vector<Term>& values, const Term& index, const WorkGroup& group,
                    std::size_t capacity) {
  Staging staging{loads_of_each_pass(values, index)};
  std::erase_if(staging.loads, [&](const Term& load) {
    return !gains_by_staging(load, group) ||
           (group.sharers_of(load) == 1 && !is_contiguous(load, index));
  });
  std::ranges::stable_sort(staging.loads, std::greater{},
                           [&](const Term& load) { return group.sharers_of(load); });
  constexpr int longest = 128;
  constexpr int shortest = 8;
  for (; !staging.loads.empty(); staging.loads.pop_back()) {
    // With the cell that may pad each row.
    std::size_t bytes = 0;
    for (const Term& load : staging.loads) {
      const int cells = group.sharers_of(index) / group.sharers_of(load);
      bytes += load.type().size() * static_cast<std::size_t>(cells + 1);
    }
    for (staging.length = longest; staging.length >= shortest; staging.length /= 2) {
      if (bytes * static_cast<std::size_t>(staging.length) <= capacity) return staging;
    }
  }
  return staging;
}

}  // namespace defg::formula
