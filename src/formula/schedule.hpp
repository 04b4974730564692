// How a formula's elements are shared among work-items.
#pragma once

#include <optional>

#include "formula/interior.hpp"

namespace defg::formula {

/// A work-group whose items pass through reductions in step, and so can share their loads.
struct WorkGroup {
  std::vector<Term> members;  ///< The index of a work-item, along each of the first loops.
  std::vector<int> sizes;

  /// How many of its work-items need each value of the term.
  int sharers_of(const Term& term) const;
};

/// Each work-item computes some elements along each of the first loops, a group's size apart.
struct ReductionTile {
  WorkGroup group;
  std::vector<int> registers;
};

/// The part of a grid that one work-group takes through several steps, by axis.
struct StepTile {
  struct Axis {
    int radius = 0;  ///< How far one step reads.
    bool is_periodic = false;
    int core = 1;  ///< The results.
    int group = 1;
  };

  std::vector<Axis> axes;
  int steps = 1;

  /// Of the core and its halo.
  int extent(std::size_t axis) const { return axes[axis].core + 2 * steps * axes[axis].radius; }
  bool has_group() const { return axes.front().group > 1; }
  /// The cells that one step from the tile's rim may read before or after it. Only a GPU steps
  /// there, since all its work-items run alike.
  int padding() const {
    return has_group() ? axes[0].radius + (axes.size() > 1 ? axes[1].radius * extent(0) : 0) : 0;
  }
  /// In local memory, for one buffer and one step.
  int cells() const { return extent(0) * (axes.size() > 1 ? extent(1) : 1) + 2 * padding(); }
};

struct Schedule {
  static constexpr int team_group = 256;  ///< Work-items in a group of teams.
  static constexpr int spread_group = 256;
  static constexpr int scatter_block = 1 << 14;  ///< Values that share one copy of the totals.

  Ranges parallel;  ///< The first is that along memory.
  Ranges serial;    ///< Those whose bounds only the device knows.
  std::vector<Store> stores;
  // A work-item's block: a vector along the first loop, for some values of the second.
  int lanes = 1;
  int rows = 1;
  /// In place of either: so many values of the only loop, a group's size apart.
  int spread = 1;
  std::optional<Interior> interior = {};
  int reduction_lanes = 1;  ///< For a reduction along memory.
  /// So many values of an outer reduction's index share the loops inside it.
  int jam = 1;
  /// So many work-items share the reductions of each element.
  std::optional<Term> team = {};
  /// So many passes of a work-item's own reduction start their loads before any is used.
  int batch = 1;
  /// A work-item or a team reduces one row, and then runs through the first loop itself.
  bool takes_rows = false;
  /// Where a scatter gathers its values first.
  enum class Totals { Global, Private, Local } own_totals = Totals::Global;
  std::optional<ReductionTile> reduction_tile = {};
  std::optional<StepTile> step_tile = {};
  double cost = 1;  ///< Of one work-item, beside that in the other schedules for its target.

  /// How far a block's last element is from its first.
  int reach(std::size_t depth) const {
    return depth == 0 ? spacing(0) * (lanes * spread - 1) : depth == 1 ? rows - 1 : 0;
  }
  int spacing(std::size_t depth) const { return depth == 0 && spread > 1 ? spread_group : 1; }
};

/// What a work-item stores in the interior, but for its lanes.
std::vector<Store> stores_of_block(const Schedule& schedule);

/// The usual one comes first, and the runtime chooses among them. The last for a CPU suits any
/// device, and has the thinnest slices. Adds to `out` what the host must work out first.
std::vector<Schedule> schedules_for(const ir::Compute& compute, ir::KernelTarget target,
                                    Output& out);

}  // namespace defg::formula
