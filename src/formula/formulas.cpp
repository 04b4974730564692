#include "formula/formulas.hpp"

#include "formula/contractions.hpp"
#include "formula/fusion.hpp"
#include "formula/in_place.hpp"
#include "formula/launches.hpp"
#include "formula/range_checks.hpp"
#include "formula/reductions.hpp"
#include "formula/repeated_steps.hpp"
#include "formula/unrolling.hpp"
#include "formula/updates.hpp"
#include "ir/accesses.hpp"
#include "ir/control_flow.hpp"

namespace defg::formula {
namespace {

void move_out_host_statements(ir::Compute compute, Output& out) {
  std::ranges::move(std::exchange(compute.before, {}), std::back_inserter(out.block));
  ir::Block after = std::exchange(compute.after, {});
  if (!compute.stores.empty()) out.add(std::move(compute));
  std::ranges::move(after, std::back_inserter(out.block));
}

}  // namespace

std::vector<WrittenUnit> write_kernels(ir::Plan& plan, bool optimizes) {
  if (!ir::contains<ir::Compute>(plan.body)) return {};
  const auto run = [&](const Pass& pass) { run_pass(plan.body, plan, pass); };
  run(turn_updates_into_assignments);
  run(add_range_checks);
  if (optimizes) {
    contract_chains(plan);
    run(unroll_short_reductions);
    fuse_formulas(plan);
    contract_pairs(plan);
  }
  run(move_out_host_statements);
  run(scatter_into_totals);
  if (optimizes) {
    batch_repeated_steps(plan.body, plan);
    run(hoist_reductions);
    run(split_long_reductions);
  }
  run(RaceSeparator());
  LaunchWriter writer(plan, optimizes);
  run([&](const ir::Compute& compute, Output& out) { writer.write(compute, out); });
  return writer.units();
}

}  // namespace defg::formula
