// A work-item's block: all at once in the interior, and one by one elsewhere.
#include "formula/kernel_body.hpp"

namespace defg::formula {
namespace {

Term is_in_interior(const Schedule& schedule, const Interior& interior) {
  Term holds = ir::integer_term(1, ir::truth_type);
  for (std::size_t depth = 0; depth < schedule.parallel.size(); ++depth) {
    const auto& [index, from, to] = interior.box[depth];
    const int reach = schedule.reach(depth);
    if (from != schedule.parallel[depth].from)
      holds = ir::both(holds, ir::operation(ir::Op::GreaterEqual, {index, from}));
    if (to != schedule.parallel[depth].to || reach > 0)
      holds = ir::both(holds, ir::operation(ir::Op::LessEqual, {index + reach, to}));
  }
  return holds;
}

/// The block's elements along the first `depth` loops.
void print_one_by_one(const Schedule& schedule, std::size_t depth, std::vector<Store> stores,
                      Printer& printer) {
  if (depth == 0) return printer.store(stores);
  const int reach = schedule.reach(depth - 1);
  if (reach == 0) return print_one_by_one(schedule, depth - 1, std::move(stores), printer);
  const ir::IndexRange& outer = schedule.parallel[depth - 1];
  const Term index = printer.new_index(outer.index.as<Term::Index>()->name);
  printer.loop(
      {index, outer.index, ir::least(outer.index + reach, outer.to)},
      ir::integer_term(schedule.spacing(depth - 1)), [&] {
        print_one_by_one(schedule, depth - 1, substituted(stores, {{outer.index, index}}), printer);
      });
}

}  // namespace

void print_block(const Schedule& schedule, Printer& printer) {
  if (!schedule.interior) return printer.store(schedule.stores);
  const Interior& interior = *schedule.interior;
  const Ranges& loops = schedule.parallel;
  printer.branch(
      is_in_interior(schedule, interior),
      [&] {
        if (schedule.lanes > 1) printer.lanes = {loops[0].index, schedule.lanes};
        printer.store(stores_of_block(schedule));
        printer.lanes.reset();
      },
      [&] {
        // The few elements at a border are not worth more code.
        if (schedule.lanes * schedule.rows > 1)
          printer.reduction_lanes = printer.jam = printer.batch = 1;
        print_one_by_one(schedule, std::min<std::size_t>(loops.size(), 2), schedule.stores,
                         printer);
      });
}

}  // namespace defg::formula
