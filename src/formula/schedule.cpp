#include "formula/schedule.hpp"

#include "formula/costs.hpp"
#include "formula/intervals.hpp"
#include "formula/patterns.hpp"
#include "formula/reduction_tiles.hpp"
#include "formula/step_tiles.hpp"

namespace defg::formula {
namespace {

Term load_for(const Store& store) {
  return {Term::Load{store.buffer}, store.value.type(), store.subscripts};
}

/// A formula that uses its indexes only to name one element of each buffer needs only one.
void try_to_flatten(ir::Compute& compute, ir::Plan& plan) {
  const Store first = compute.stores.front();
  if (compute.loops.size() < 2 || !covers_buffer(compute, first, plan)) return;
  const auto sizes_for = [&](ir::VariableId buffer) {
    return ir::sizes_of(plan.variables[buffer], first.subscripts.size(), plan);
  };
  const Term index = ir::new_index("i", plan);
  const auto flat = [&](const Term& term) {
    const auto* const load = term.as<Term::Load>();
    const bool is_alike = load != nullptr && term.operands() == first.subscripts &&
                          sizes_for(load->buffer) == sizes_for(first.buffer);
    return is_alike ? Term(*load, term.type(), {index}) : term;
  };
  ir::Compute flattened{
      {{index, ir::integer_term(0), ir::sizes_of(plan.variables[first.buffer], 1, plan)[0] - 1}}};
  for (const Store& store : compute.stores)
    flattened.stores.push_back(
        {store.buffer, flat(load_for(store)).operands(), ir::rewritten(store.value, flat)});
  for (const Term& term : flattened.terms()) {
    if (term.indexes().size() > (term.uses(index) ? 1U : 0U)) return;
  }
  compute = std::move(flattened);
}

bool can_jam(const Term& reduction) {
  return gains_by_jam({reduction[3]}, reduction[0]);
}

/// Whether vectors along the index leave no reduction to gather, or to go lane by lane.
bool suits_lanes(const std::vector<Store>& stores, const Term& index) {
  const std::vector<Term> values = values_of(stores);
  const auto gathers = [&](const Term& term) {
    return term.as<Term::Load>() != nullptr && term.uses(index) && !is_contiguous(term, index);
  };
  // A jam shares each gather among several values.
  const bool may_gather = std::ranges::all_of(outer_reductions(values), can_jam);
  const auto is_unfit = [&](const Term& term) {
    return term.as<Term::Reduce>() != nullptr &&
           (term[1].uses(index) || term[2].uses(index) ||
            (!may_gather && suits_reduction_lanes(term) && ir::any_term({term}, gathers)));
  };
  return std::ranges::all_of(stores,
                             [&](const Store& store) {
                               return store.value.type().is_number() &&
                                      is_contiguous(load_for(store), index);
                             }) &&
         has_only_numbers(values, index) && !ir::any_term(values, is_unfit);
}

/// Neighbouring rows of a stencil or a product share many of their terms.
bool gains_by_rows(const std::vector<Store>& stores, const Term& index, int rows) {
  const auto count_loads = [](const std::vector<Term>& values) {
    std::size_t count = 0;
    ir::for_each_term(values, [&](const Term& term) {
      count += term.as<Term::Load>() != nullptr && !term.indexes().empty() ? 1U : 0U;
    });
    return count;
  };
  const std::vector<Term> one = values_of(stores);
  const auto differs = [&](const Term& term) {
    return term.as<Term::Reduce>() != nullptr && (term[1].uses(index) || term[2].uses(index));
  };
  if (ir::any_term(one, differs) || cost_of(one) * static_cast<std::size_t>(rows) > most_item_cost)
    return false;
  return 10 * count_loads(values_of(stores_for_rows(stores, index, rows))) <
         8 * count_loads(one) * static_cast<std::size_t>(rows);
}

int lanes_for(const std::vector<Term>& values) {
  return ir::any_term(values,
                      [](const Term& term) { return term.type().base == ir::Type::Base::Double; })
             ? 8
             : 16;
}

bool is_shorter(const ir::IndexRange& range, int count) {
  return ir::count_of(range).integer().value_or(count) < count;
}

std::optional<Term> team_for(const ir::Compute& compute, Output& out) {
  for (const Term& reduction : outer_reductions(values_of(compute.stores))) {
    const std::optional<Term> length = length_of(reduction[1], reduction[2], compute.loops);
    if (!length || !(compute.joins_chunks || runs_along_memory(reduction))) continue;
    // Each work-item should have several terms to itself.
    ir::Expr size = ir::host_integer(1);
    for (const int team : {8, 32, 128, Schedule::team_group}) {
      const ir::Expr is_long = ir::host_operation(ir::Op::GreaterEqual, ir::to_host(*length),
                                                  ir::host_integer(std::int64_t{8} * team));
      size = ir::host_operation(ir::Op::Choose, {is_long, ir::host_integer(team), size});
    }
    const Term team = out.hold("team.size", size);
    if (team.integer() != 1) return team;
  }
  return std::nullopt;
}

/// Sets the lanes, the rows and the interior.
void choose_block(Schedule& schedule, const ir::Compute& formula, bool is_cpu) {
  const int lanes = is_cpu ? lanes_for(values_of(formula.stores)) : 1;
  schedule.reduction_lanes = lanes;
  const Ranges& loops = schedule.parallel;
  Interior interior = interior_of(formula, loops);
  if (!loops.empty() && !is_shorter(loops[0], lanes) &&
      (schedule.takes_rows
           ? has_only_numbers(values_of(formula.stores), loops[0].index) &&
                 std::ranges::all_of(values_of(formula.stores), &ir::Type::is_number, &Term::type)
           : suits_lanes(interior.stores, loops[0].index)))
    schedule.lanes = lanes;
  const int rows = is_cpu ? 4 : 8;
  if (loops.size() > 1 && !is_shorter(loops[1], rows) && !schedule.takes_rows &&
      schedule.jam == 1 && gains_by_rows(interior.stores, loops[1].index, rows))
    schedule.rows = rows;
  if (schedule.lanes * schedule.rows > 1 || values_of(interior.stores) != values_of(formula.stores))
    schedule.interior = std::move(interior);
}

Schedule plain_schedule(const ir::Compute& formula, ir::KernelTarget target, Output& out) {
  Schedule schedule{.stores = formula.stores};
  for (const ir::IndexRange& loop : formula.loops)
    (loop.is_uniform() ? schedule.parallel : schedule.serial).push_back(loop);
  const Store& first = formula.stores.front();
  std::ranges::stable_sort(schedule.parallel, {}, [&](const ir::IndexRange& loop) {
    return ir::first_axis_of(loop.index,
                             first.combination ? formula.terms() : std::vector{load_for(first)});
  });
  if (target == ir::KernelTarget::Any) return schedule;

  const bool is_cpu = target == ir::KernelTarget::Cpu;
  if (first.combination && schedule.serial.empty() && !schedule.parallel.empty())
    schedule.own_totals = is_cpu ? Schedule::Totals::Private : Schedule::Totals::Local;
  if (!is_regular(formula)) return schedule;
  schedule.takes_rows = reduced_row_of(formula, out.plan).has_value();
  if (std::ranges::any_of(outer_reductions(values_of(formula.stores)), can_jam))
    schedule.jam = is_cpu ? 4 : 16;
  if (!is_cpu) schedule.batch = 8;
  if (is_cpu || !(schedule.team = team_for(formula, out))) choose_block(schedule, formula, is_cpu);
  return schedule;
}

/// A stencil that is short of arithmetic repeats less of it in a taller block.
std::optional<Schedule> taller_schedule(const Schedule& plain, double traffic) {
  Schedule taller = plain;
  taller.rows *= 2;
  if (plain.rows == 1 || ir::has_term<Term::Reduce>(values_of(plain.stores)) ||
      !gains_by_rows(plain.interior.value().stores, plain.parallel[1].index, taller.rows))
    return std::nullopt;
  taller.cost = std::max(work_of(taller), traffic * taller.rows);
  return taller.cost < 0.95 * 2 * plain.cost ? std::optional(taller) : std::nullopt;
}

/// A formula whose elements share nothing still gains by having the loads of several under way.
std::optional<Schedule> coarser_schedule(const Schedule& plain, const ir::Compute& formula,
                                         double traffic) {
  constexpr int elements = 4;
  const Ranges& loops = plain.parallel;
  if (plain.rows > 1 || loops.empty() || ir::has_term<Term::Reduce>(formula.terms()) ||
      cost_of(values_of(plain.stores)) * elements > most_item_cost ||
      (loops.size() == 1 ? is_shorter(loops[0], elements * Schedule::spread_group)
                         : is_shorter(loops[1], elements)))
    return std::nullopt;
  Schedule coarser = plain;
  (loops.size() == 1 ? coarser.spread : coarser.rows) = elements;
  coarser.interior = interior_of(formula, loops);
  coarser.cost = std::max(work_of(coarser), traffic * elements);
  return coarser.cost < 0.95 * elements * plain.cost ? std::optional(coarser) : std::nullopt;
}

}  // namespace

std::vector<Store> stores_of_block(const Schedule& schedule) {
  const std::vector<Store>& one = schedule.interior ? schedule.interior->stores : schedule.stores;
  if (schedule.spread > 1)
    return stores_for_rows(one, schedule.parallel[0].index, schedule.spread,
                           Schedule::spread_group);
  return schedule.rows > 1 ? stores_for_rows(one, schedule.parallel[1].index, schedule.rows) : one;
}

int WorkGroup::sharers_of(const Term& term) const {
  int count = 1;
  for (std::size_t axis = 0; axis < members.size(); ++axis)
    count *= term.uses(members[axis]) ? 1 : sizes[axis];
  return count;
}

std::vector<Schedule> schedules_for(const ir::Compute& compute, ir::KernelTarget target,
                                    Output& out) {
  ir::Compute formula = compute;
  if (target != ir::KernelTarget::Any && !formula.repetition) try_to_flatten(formula, out.plan);
  Schedule plain = plain_schedule(formula, target, out);
  if (formula.repetition) return step_schedules(formula, plain, target, out.plan);
  if (plain.own_totals == Schedule::Totals::Private) {
    // Atomics are slow, but need no block of values at once.
    Schedule atomic = plain;
    atomic.own_totals = Schedule::Totals::Global;
    constexpr double atomic_cost = 20;
    plain.cost = Schedule::scatter_block;
    atomic.cost = atomic_cost;
    return {plain, atomic};
  }
  if (target != ir::KernelTarget::Gpu || !is_regular(formula) || plain.takes_rows) return {plain};

  const bool reduces = ir::has_term<Term::Reduce>(formula.terms());
  const double traffic =
      reduces ? 0 : cost_per_byte * static_cast<double>(traffic_of(formula, out.plan));
  plain.cost =
      std::max(work_of(plain), traffic * (plain.rows > 1 ? plain.rows : single_element_penalty));
  std::vector<Schedule> schedules = tiled_schedules(plain, out.plan);
  if (!schedules.empty() && plain.rows > 1) {
    // It is left with results that are too few for any tile, and those need every work-item.
    plain.rows = 1;
    plain.cost = work_of(plain);
  }
  if (std::optional<Schedule> taller = taller_schedule(plain, traffic))
    schedules.push_back(std::move(*taller));
  if (std::optional<Schedule> coarser = coarser_schedule(plain, formula, traffic))
    schedules.push_back(std::move(*coarser));
  schedules.push_back(std::move(plain));
  return schedules;
}

}  // namespace defg::formula
