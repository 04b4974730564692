#include "formula/kernel_body.hpp"

#include <fmt/core.h>

#include "formula/reduction_tiles.hpp"

namespace defg::formula {
namespace {

/// Some loops, in blocks that each work-item or work-group takes one of.
class Grid {
 public:
  Grid(Ranges loops, std::vector<int> steps) : loops_(std::move(loops)), steps_(std::move(steps)) {
    steps_.resize(loops_.size(), 1);
  }

  Term block_count() const { return count_of(0, loops_.size()); }

  /// Defines each index as the first of its block. `number` counts through the blocks.
  void define(const Term& number, Printer& printer) const {
    define(0, loops_.size(), number, printer);
  }

  /// The same, by the ids that a function gives. Returns how many each dimension needs.
  std::vector<Term> define(std::string_view function, Printer& printer) const {
    std::vector<Term> counts;
    // A range has three dimensions, so the middle one may have to serve several loops.
    for (std::size_t first = 0; first < loops_.size();) {
      const std::size_t end = first == 1 && loops_.size() > 3 ? loops_.size() - 1 : first + 1;
      define(first, end, id_term(function, counts.size()), printer);
      counts.push_back(count_of(std::exchange(first, end), end));
    }
    return counts.empty() ? std::vector{ir::integer_term(1)} : counts;
  }

 private:
  Term count_of(std::size_t first, std::size_t end) const {
    Term count = ir::integer_term(1);
    for (std::size_t depth = first; depth < end; ++depth)
      count = count * rounded_up_quotient(ir::count_of(loops_[depth]), steps_[depth]);
    return count;
  }

  void define(std::size_t first, std::size_t end, Term number, Printer& printer) const {
    for (std::size_t depth = first; depth < end; ++depth) {
      const Term count = count_of(depth, depth + 1);
      const Term own =
          depth + 1 == end ? number : ir::operation(ir::Op::Remainder, {number, count});
      printer.define(loops_[depth].index,
                     own * ir::integer_term(steps_[depth]) + loops_[depth].from);
      number = ir::operation(ir::Op::Divide, {number, count});
    }
  }

  Ranges loops_;
  std::vector<int> steps_;
};

std::vector<Term> all_reductions(const std::vector<Store>& stores) {
  std::vector<Term> reductions;
  ir::for_each_term(values_of(stores), [&](const Term& term) {
    if (term.as<Term::Reduce>() != nullptr) reductions.push_back(term);
  });
  return reductions;
}

bool loads_after_reducing(const std::vector<Store>& stores) {
  ir::Substitution totals;
  for (const Term& reduction : outer_reductions(values_of(stores)))
    totals.emplace(reduction, local_term("total", reduction.type()));
  return ir::has_term<Term::Load>(values_of(substituted(stores, totals)));
}

KernelBody print_for_teams(const Schedule& schedule, const Grid& grid, Printer& printer) {
  const Term& size = schedule.team.value();
  const Term count = grid.block_count();
  const Term member = printer.new_index("member");
  const Term team = printer.new_index("team");
  // The most common size is spared a long division.
  const Term whole = ir::integer_term(Schedule::team_group);
  const Term is_whole = ir::operation(ir::Op::Equal, {size, whole});
  const Term id = id_term("get_global_id", 0);
  printer.define(member, ir::choice(is_whole, id_term("get_local_id", 0),
                                    ir::operation(ir::Op::Remainder, {id, size})));
  printer.define(team, ir::choice(is_whole, id_term("get_group_id", 0),
                                  ir::operation(ir::Op::Divide, {id, size})));
  // Spare teams repeat the last element, since all must reach the barriers.
  grid.define(ir::least(team, count - 1), printer);
  printer.compute(
      schedule.takes_rows ? all_reductions(schedule.stores) : values_of(schedule.stores),
      Printer::Team{member, size});
  const Term exists = ir::operation(ir::Op::Less, {team, count});
  if (schedule.takes_rows) {
    const ir::IndexRange& row = schedule.parallel[0];
    const auto store = [&](const Term& index) {
      printer.store(substituted(schedule.stores, {{row.index, index}}));
    };
    const std::vector<Term> values = values_of(schedule.stores);
    printer.branch(exists, [&] {
      printer.for_team_size(size, [&](const Term& step) {
        printer.overlapped_loop({row.index, row.from + member, row.to}, step, values, store);
      });
    });
  } else {
    printer.branch(ir::both(ir::operation(ir::Op::Equal, {member, ir::integer_term(0)}), exists),
                   [&] { printer.store(schedule.stores); });
  }
  return {{rounded_up_quotient(count * size, Schedule::team_group) *
           ir::integer_term(Schedule::team_group)},
          {Schedule::team_group}};
}

KernelBody print_for_spread(const Schedule& schedule, Printer& printer) {
  const ir::IndexRange& loop = schedule.parallel[0];
  const int length = Schedule::spread_group * schedule.spread;
  printer.define(loop.index, id_term("get_group_id", 0) * ir::integer_term(length) +
                                 id_term("get_local_id", 0) + loop.from);
  print_block(schedule, printer);
  return {
      {rounded_up_quotient(ir::count_of(loop), length) * ir::integer_term(Schedule::spread_group)},
      {Schedule::spread_group}};
}

void print_serial_loops(const Schedule& schedule, std::size_t depth, Printer& printer) {
  if (depth == schedule.serial.size()) return print_block(schedule, printer);
  printer.loop(schedule.serial[depth], ir::integer_term(1),
               [&] { print_serial_loops(schedule, depth + 1, printer); });
}

}  // namespace

KernelBody print_plain_body(const Schedule& schedule, Printer& printer) {
  if (schedule.spread > 1) return print_for_spread(schedule, printer);
  const Ranges& loops = schedule.parallel;
  const Grid grid = schedule.takes_rows ? Grid({loops.begin() + 1, loops.end()}, {})
                                        : Grid(loops, {schedule.lanes, schedule.rows});
  if (schedule.team) return print_for_teams(schedule, grid, printer);
  KernelBody body{grid.define("get_global_id", printer)};
  if (schedule.takes_rows) {
    printer.compute(all_reductions(schedule.stores));
    printer.loop(loops[0], ir::integer_term(schedule.lanes),
                 [&] { print_block(schedule, printer); });
  } else {
    print_serial_loops(schedule, 0, printer);
  }
  return body;
}

KernelBody print_tiled_body(const Schedule& schedule, Printer& printer) {
  const auto& [group, registers] = schedule.reduction_tile.value();
  std::vector<int> steps;
  std::ranges::transform(group.sizes, registers, std::back_inserter(steps), std::multiplies{});
  KernelBody body{Grid(schedule.parallel, steps).define("get_group_id", printer), group.sizes};
  for (std::size_t axis = 0; axis < group.sizes.size(); ++axis) {
    printer.define(group.members[axis], id_term("get_local_id", axis));
    body.extents[axis] = body.extents[axis] * ir::integer_term(group.sizes[axis]);
  }
  const std::vector<Store> stores = stores_of_tile(schedule);
  printer.group = group;
  printer.compute(values_of(stores));
  printer.group.reset();
  const auto store_one_by_one = [&] {
    const auto count = static_cast<std::ptrdiff_t>(schedule.stores.size());
    for (auto first = stores.begin(); first != stores.end(); first += count)
      printer.store({first, first + count});
  };
  if (stores.size() == schedule.stores.size() || !loads_after_reducing(schedule.stores)) {
    store_one_by_one();
    return body;
  }
  // A work-item that has all its elements need not wait for their loads in turn.
  std::vector<Store> all = stores;
  for (Store& store : all) store.condition.reset();
  printer.branch(
      stores.back().condition.value(), [&] { printer.store(all); }, store_one_by_one);
  return body;
}

Term quotient(const Term& a, std::int64_t b) {
  return b == 1 ? a : ir::operation(ir::Op::Divide, {a, ir::integer_term(b)});
}

Term id_term(std::string_view function, std::size_t dimension) {
  return local_term(fmt::format("(long){}({})", function, dimension));
}

}  // namespace defg::formula
