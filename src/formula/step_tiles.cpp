#include "formula/step_tiles.hpp"

#include "formula/costs.hpp"
#include "formula/staging.hpp"

namespace defg::formula {
namespace {

constexpr int widest_radius = 16;
constexpr int gpu_group = 256;
constexpr int most_own_cells = 16;  // In the registers of a GPU's work-item.

class AxisReader {
 public:
  explicit AxisReader(const ir::IndexRange& loop) : loop_(loop) {}

  /// False if the subscript may lie further from the index than a fixed distance.
  bool add(Term subscript) {
    std::int64_t distance = 0;
    for (; subscript != loop_.index; subscript = Term(subscript[0])) {
      if (const auto* edge = subscript.as<Term::Edge>()) {
        if (!are_equal(subscript[1], loop_.to + 1)) return false;
        (edge->rule == ir::EdgeRule::Wrap ? axis.is_periodic : is_bounded_) = true;
        continue;
      }
      const auto offset = subscript.is(ir::Op::Add) ? subscript[1].integer() : std::nullopt;
      if (!offset || *offset < -widest_radius || *offset > widest_radius) return false;
      distance += std::abs(*offset);
    }
    axis.radius = std::max(axis.radius, static_cast<int>(distance));
    return !(axis.is_periodic && is_bounded_);
  }

  StepTile::Axis axis;

 private:
  const ir::IndexRange& loop_;
  bool is_bounded_ = false;
};

struct Candidate {
  StepTile tile;
  int cells;         ///< That its work-items compute in the first step.
  double yield = 1;  ///< The share of those that are results.
};

/// The tiles that fit, from the one that repeats the least work.
std::vector<Candidate> candidates_for(const ir::Compute& compute, const StepTile& stencil,
                                      bool is_cpu, std::size_t capacity, const ir::Plan& plan) {
  std::size_t cell_bytes = 0;  // Before a step, and after it.
  for (const Store& store : compute.stores)
    cell_bytes += 2 * plan.variables[store.buffer].type.size();
  const bool is_flat = stencil.axes.size() == 1;
  std::vector<Candidate> candidates;
  for (const int width :
       is_flat ? std::vector{4096, 2048, 1024, 512} : std::vector{256, 128, 64, 32}) {
    for (const int height : is_flat ? std::vector{1} : std::vector{64, 32, 16, 8}) {
      Candidate made{stencil, width * height};
      for (std::size_t index = 0; index < stencil.axes.size(); ++index) {
        StepTile::Axis& axis = made.tile.axes[index];
        const int computed = index == 0 ? width : height;
        // A CPU loads the outermost rows, but makes no step on them.
        axis.core = computed - 2 * axis.radius * (stencil.steps - (is_cpu && index > 0 ? 1 : 0));
        if (!is_cpu) axis.group = index == 0 ? std::min(width, gpu_group) : gpu_group / width;
        made.yield *= std::max(axis.core, 0) / static_cast<double>(computed);
      }
      if (made.yield > 0 && cell_bytes * static_cast<std::size_t>(made.tile.cells()) <= capacity &&
          (is_cpu || made.cells <= gpu_group * most_own_cells))
        candidates.push_back(std::move(made));
    }
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::yield);
  return candidates;
}

}  // namespace

std::optional<StepTile> stencil_of(const ir::Compute& compute,
                                   const std::vector<ir::VariableId>& sources) {
  const std::vector<Term>& subscripts = compute.stores.front().subscripts;
  if (subscripts.size() != compute.loops.size() || subscripts.size() > 2) return std::nullopt;
  StepTile stencil;
  for (std::size_t axis = 0; axis < subscripts.size(); ++axis) {
    AxisReader reader(*std::ranges::find(compute.loops, subscripts[axis], &ir::IndexRange::index));
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const std::vector<Term> loads = loads_of(sources[index], compute.terms());
      const auto is_near = [&](const Term& load) {
        return load.operands().size() == subscripts.size() && reader.add(load[axis]);
      };
      if (compute.stores[index].subscripts != subscripts || loads.empty() ||
          !std::ranges::all_of(loads, is_near))
        return std::nullopt;
    }
    stencil.axes.push_back(reader.axis);
  }
  return stencil;
}

int steps_per_pass(const ir::Compute& compute, StepTile stencil, std::int64_t most,
                   const ir::Plan& plan) {
  Schedule single{.stores = compute.stores};
  for (const Term& index : compute.stores.front().subscripts)
    single.parallel.push_back(*std::ranges::find(compute.loops, index, &ir::IndexRange::index));
  single.interior = interior_of(compute, single.parallel);
  single.rows = stencil.axes.size() == 2 ? 8 : 1;
  const double work = work_of(single) / single.rows;
  const double traffic = cost_per_byte * static_cast<double>(traffic_of(compute, plan));
  int best = 1;
  // The model is too rough to act on a small gain.
  double least_cost = 0.75 * std::max(traffic, work);
  constexpr std::int64_t most_steps = 8;
  for (stencil.steps = 2; stencil.steps <= std::min(most, most_steps); stencil.steps *= 2) {
    const auto tiles = candidates_for(compute, stencil, false, most_local_bytes, plan);
    if (tiles.empty()) break;
    const double cost = std::max(traffic / stencil.steps, work) / tiles.front().yield;
    if (cost < least_cost) std::tie(best, least_cost) = std::pair(stencil.steps, cost);
  }
  return best;
}

std::vector<Schedule> step_schedules(const ir::Compute& compute, const Schedule& single,
                                     ir::KernelTarget target, const ir::Plan& plan) {
  StepTile stencil = stencil_of(compute, compute.repetition.value().sources).value();
  stencil.steps = compute.repetition->most;
  const bool is_cpu = target == ir::KernelTarget::Cpu;
  const auto tiles_within = [&](std::size_t capacity) {
    return candidates_for(compute, stencil, is_cpu, capacity, plan);
  };
  const std::vector<Candidate> small = tiles_within(most_local_bytes);
  // A CPU's local memory is its cache, and most GPUs have 48 KiB or more.
  std::vector chosen{tiles_within((is_cpu ? 160U : 47U) << 10).front(), small.front()};
  if (is_cpu) {
    chosen.push_back(std::ranges::min(
        small, {}, [](const Candidate& candidate) { return candidate.tile.axes.back().core; }));
  }
  const auto are_alike = [](const Candidate& a, const Candidate& b) {
    return a.cells == b.cells && a.tile.axes[0].core == b.tile.axes[0].core;
  };
  chosen.erase(std::unique(chosen.begin(), chosen.end(), are_alike), chosen.end());

  std::vector<Schedule> schedules;
  for (const auto& [tile, cells, yield] : chosen) {
    Schedule& schedule = schedules.emplace_back(single);
    const int items = is_cpu ? 1 : gpu_group;
    if (!is_cpu && tile.axes.size() > 1) schedule.rows = cells / items;
    schedule.step_tile = tile;
    schedule.cost = static_cast<double>(cells) / items;
  }
  return schedules;
}

}  // namespace defg::formula
