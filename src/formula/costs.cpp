#include "formula/costs.hpp"

#include <bit>
#include <map>

#include "formula/patterns.hpp"
#include "formula/reduction_tiles.hpp"
#include "formula/staging.hpp"

namespace defg::formula {
namespace {

// What a load costs beyond an addition, by where it comes from.
constexpr double local_cost = 2;
constexpr double cached_cost = 5;
constexpr double gathered_cost = 48;

std::vector<Term> loads_in(const std::vector<Term>& terms) {
  std::vector<Term> loads;
  ir::for_each_term(terms, [&](const Term& term) {
    if (term.as<Term::Load>() != nullptr && !term.indexes().empty()) loads.push_back(term);
  });
  return loads;
}

double cached_cost_of(const Term& load, const Schedule& schedule) {
  if (const auto& tile = schedule.reduction_tile) {
    if (!gains_by_staging(load, tile->group)) return cached_cost;
    return (load.uses(tile->group.members[0]) ? local_cost : 0) +
           (cached_cost + local_cost) / tile->group.sharers_of(load);
  }
  if (schedule.team || schedule.parallel.empty()) return cached_cost;
  const Term& along = schedule.parallel[0].index;
  return load.uses(along) && !is_contiguous(load, along) ? gathered_cost : cached_cost;
}

}  // namespace

std::size_t traffic_of(const ir::Compute& compute, const ir::Plan& plan) {
  std::map<ir::VariableId, std::size_t> read;
  for (const Term& load : loads_in(compute.terms())) {
    const ir::Variable& buffer = plan.variables[load.as<Term::Load>()->buffer];
    std::size_t& bytes = read[buffer.id];
    bytes = buffer.type.is_struct() ? bytes + load.type().size() : buffer.type.size();
  }
  std::size_t total = 0;
  for (const auto& [buffer, bytes] : read) total += bytes;
  for (const Store& store : compute.stores)
    total +=
        ir::has_term<Term::Reduce>({store.value}) ? 0 : plan.variables[store.buffer].type.size();
  return total;
}

int unrolling_for(const std::vector<Term>& values, const Term& index) {
  constexpr std::size_t most_passes = 8;
  const std::size_t fitting = most_item_cost / 2 / std::max<std::size_t>(cost_of(values), 1);
  const auto is_inner_loop = [&](const Term& term) {
    return term.as<Term::Reduce>() != nullptr && term.uses(index);
  };
  if (ir::any_term(values, is_inner_loop)) return 1;
  return static_cast<int>(std::bit_floor(std::clamp<std::size_t>(fitting, 1, most_passes)));
}

double work_of(const Schedule& schedule) {
  const std::vector<Term> values =
      values_of(schedule.reduction_tile ? stores_of_tile(schedule) : stores_of_block(schedule));
  const std::vector<Term> reductions = outer_reductions(values);
  std::unordered_map<Term, double> loads;
  for (const Term& load : reductions.empty() ? loads_in(values) : std::vector<Term>())
    loads[load] = cached_cost_of(load, schedule);
  for (const Term& reduction : reductions) {
    const std::vector<Term> own = loads_in({reduction[3]});
    std::set<int> indexes;
    for (const Term& load : own) indexes.insert(load.indexes().begin(), load.indexes().end());
    for (const Term& load : own) {
      if (std::ranges::includes(reduction.indexes(), load.indexes())) continue;
      // No cache helps a load that differs in each pass of each element.
      const double cost = load.indexes() == indexes
                              ? cost_per_byte * static_cast<double>(load.type().size())
                              : cached_cost_of(load, schedule);
      loads[load] = load.uses(reduction[0]) ? cost : cost / schedule.jam;
    }
  }
  auto work = static_cast<double>(cost_of(reductions.empty() ? values : reductions));
  for (const auto& [load, cost] : loads) work += cost;
  return schedule.team ? work / usual_team : work;
}

}  // namespace defg::formula
