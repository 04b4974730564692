#include "formula/remarks.hpp"

#include <fmt/core.h>

#include "formula/costs.hpp"
#include "formula/patterns.hpp"
#include "support/join.hpp"

namespace defg::formula {
namespace {

std::string sizes_text(const std::vector<int>& sizes) {
  return join(sizes, " x ", [](int size) { return std::to_string(size); });
}

void describe_tiles(const Schedule& schedule, std::size_t local_bytes,
                    std::vector<std::string>& parts) {
  const std::size_t kibibytes = (local_bytes + 1023) / 1024;
  if (const std::optional<StepTile>& tile = schedule.step_tile) {
    std::vector<int> cores;
    std::ranges::transform(tile->axes, std::back_inserter(cores), &StepTile::Axis::core);
    parts.push_back(fmt::format("tiles of {} and their halos in {} KiB of local memory",
                                sizes_text(cores), kibibytes));
  }
  if (const std::optional<ReductionTile>& tile = schedule.reduction_tile) {
    parts.push_back(fmt::format("groups of {} share their loads in {} KiB of local memory",
                                sizes_text(tile->group.sizes), kibibytes));
    if (std::ranges::max(tile->registers) > 1)
      parts.push_back(fmt::format("tiles of {} in registers", sizes_text(tile->registers)));
  }
}

}  // namespace

std::string describe(const Schedule& schedule, ir::KernelTarget target, std::size_t rank,
                     std::size_t local_bytes) {
  std::vector<std::string> parts;
  const auto name_of = [&](std::size_t depth) {
    return schedule.parallel[depth].index.as<Term::Index>()->name;
  };
  describe_tiles(schedule, local_bytes, parts);
  if (schedule.takes_rows) parts.emplace_back("each row is reduced and then used, in one kernel");
  if (schedule.lanes > 1)
    parts.push_back(fmt::format("vectors of {} along {}", schedule.lanes, name_of(0)));
  if (schedule.rows > 1)
    parts.push_back(fmt::format("tiles of {} along {} in registers", schedule.rows, name_of(1)));
  if (schedule.spread > 1)
    parts.push_back(fmt::format("{} elements for each work-item, {} apart", schedule.spread,
                                Schedule::spread_group));
  if (schedule.interior && values_of(schedule.interior->stores) != values_of(schedule.stores))
    parts.emplace_back("no edge tests in the interior");
  if (schedule.own_totals != Schedule::Totals::Global)
    parts.push_back(
        fmt::format("totals in {} memory, if they fit",
                    schedule.own_totals == Schedule::Totals::Local ? "local" : "private"));
  if (schedule.team)
    parts.emplace_back("work-items share each reduction, and combine it in local memory");
  if (schedule.lanes == 1 && schedule.reduction_lanes > 1 &&
      ir::any_term(values_of(schedule.stores), [](const Term& term) {
        return term.as<Term::Reduce>() != nullptr && suits_reduction_lanes(term);
      }))
    parts.push_back(fmt::format("reductions in vectors of {}", schedule.reduction_lanes));
  if (schedule.jam > 1)
    parts.push_back(fmt::format("{} passes of a reduction share the loop inside it", schedule.jam));
  return fmt::format("{}on a {}, {}", rank > 0 ? "or, " : "",
                     target == ir::KernelTarget::Cpu ? "CPU" : "GPU",
                     parts.empty() ? "a work-item for each element" : join(parts, "; "));
}

std::string intensity_of(const ir::Compute& compute, const ir::Plan& plan) {
  std::size_t operations = 0;
  ir::for_each_term(values_of(compute.stores), [&](const Term& term) {
    const bool computes = term.as<ir::Op>() != nullptr || term.as<Term::Call>() != nullptr ||
                          term.as<Term::Reduce>() != nullptr;
    if (computes && term.type() != ir::integer_type)
      operations += static_cast<std::size_t>(term.type().width);
  });
  const auto bytes = static_cast<double>(std::max<std::size_t>(traffic_of(compute, plan), 1));
  const int steps = compute.repetition ? compute.repetition->most : 1;
  return fmt::format("{:.2g} operations for each byte",
                     steps * static_cast<double>(operations) / bytes);
}

}  // namespace defg::formula
