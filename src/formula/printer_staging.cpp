// A reduction whose loads come through local memory.
#include <numeric>

#include "formula/costs.hpp"
#include "formula/kernel_body.hpp"
#include "formula/patterns.hpp"
#include "formula/staging.hpp"

namespace defg::formula {
namespace {

/// The loads that vary with the same members and lie alike in memory. One loop copies them all.
struct Stage {
  std::vector<std::size_t> axes;
  bool is_along_index;
  std::vector<std::pair<Term, std::string>> loads = {};  ///< With their arrays.

  int width(const WorkGroup& group) const {
    int cells = 1;
    for (const std::size_t axis : axes) cells *= group.sizes[axis];
    return cells;
  }
  /// Neighbouring work-items should use different banks, both to fill the array and to read it.
  int pitch(const WorkGroup& group, int length) const {
    return !varies_by_neighbour() ? length : width(group) + (is_along_index ? 1 : 0);
  }
  bool varies_by_neighbour() const { return !axes.empty() && axes.front() == 0; }
  Term cell(const WorkGroup& group, int length, const Term& member, const Term& step) const {
    const Term row = ir::integer_term(pitch(group, length));
    return varies_by_neighbour() ? step * row + member : axes.empty() ? step : member * row + step;
  }
};

Term flat_member(const WorkGroup& group, const std::vector<std::size_t>& axes) {
  Term member = ir::integer_term(0);
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis)
    member = member * ir::integer_term(group.sizes[*axis]) + group.members[*axis];
  return member;
}

std::vector<Stage> stages_of(const Staging& staging, const Term& index, const WorkGroup& group,
                             Printer& printer) {
  std::vector<Stage> stages;
  for (const Term& load : staging.loads) {
    Stage wanted{{}, is_contiguous(load, index)};
    for (std::size_t axis = 0; axis < group.members.size(); ++axis) {
      if (load.uses(group.members[axis])) wanted.axes.push_back(axis);
    }
    const auto alike = std::ranges::find_if(stages, [&](const Stage& stage) {
      return stage.axes == wanted.axes && stage.is_along_index == wanted.is_along_index;
    });
    Stage& stage = alike != stages.end() ? *alike : stages.emplace_back(std::move(wanted));
    const int rows = stage.varies_by_neighbour() ? staging.length : stage.width(group);
    stage.loads.emplace_back(
        load,
        printer.declare_local("staged", load.type(), rows * stage.pitch(group, staging.length)));
  }
  return stages;
}

/// Copies what so many values of the index need, from the first in `range`.
void fill(const Stage& stage, const ir::IndexRange& range, int length, const WorkGroup& group,
          Printer& printer) {
  const int width = stage.width(group);
  const Term cell = printer.new_index("cell");
  const Term step = printer.new_index("step");
  const Term member = printer.new_index("member");
  ir::Substitution places{{range.index, range.from + step}};
  if (stage.axes.size() == 1) places.emplace(group.members[stage.axes[0]], member);
  if (stage.axes.size() == 2)
    places.insert({{group.members[0], remainder(member, group.sizes[0])},
                   {group.members[1], quotient(member, group.sizes[0])}});
  const Term own = flat_member(group, group.members.size() == 2 ? std::vector<std::size_t>{0, 1}
                                                                : std::vector<std::size_t>{0});
  printer.loop(
      {cell, own, ir::integer_term(width * length - 1)}, ir::integer_term(group.sharers_of(cell)),
      [&] {
        const bool along = stage.is_along_index;
        printer.define(step, along ? remainder(cell, length) : quotient(cell, width));
        if (width > 1)
          printer.define(member, along ? quotient(cell, length) : remainder(cell, width));
        printer.branch(ir::operation(ir::Op::LessEqual, {range.from + step, range.to}), [&] {
          for (const auto& [load, array] : stage.loads)
            printer.assign(
                printer.cell_of(array, stage.cell(group, length, member, step), load.type()),
                ir::substituted(load, places));
        });
      });
}

}  // namespace

bool Printer::try_to_stage(const std::vector<Total>& totals, const ir::IndexRange& range) {
  if (!group) return false;
  const WorkGroup own = *group;
  const Staging staging =
      staging_for(values_in(totals), range.index, own, most_local_bytes - local_bytes_);
  if (staging.loads.empty()) return false;
  const std::vector<Stage> stages = stages_of(staging, range.index, own, *this);
  const Term start = new_index("start");
  const Term step = new_index("step");
  const std::vector<Term> probes = declare_nan_probes(totals);
  loop({start, range.from, range.to}, ir::integer_term(staging.length), [&] {
    barrier();
    for (const Stage& stage : stages)
      fill(stage, {range.index, start, range.to}, staging.length, own, *this);
    barrier();
    const Term last = settle(ir::least(ir::integer_term(staging.length - 1), range.to - start));
    const auto pass = [&](bool ignores_nans) {
      define(range.index, start + step);
      for (const Stage& stage : stages) {
        const Term place = stage.cell(own, staging.length, flat_member(own, stage.axes), step);
        for (const auto& [load, array] : stage.loads)
          bind(load, print(cell_of(array, place, load.type())));
      }
      ignores_nans ? update_ignoring_nans(totals, probes) : update(totals, range.index);
    };
    const ir::IndexRange steps{step, ir::integer_term(0), last};
    const auto usual_loop = [&] {
      const auto usual_pass = [&] { pass(!probes.empty()); };
      loop(steps, ir::integer_term(1), usual_pass, unrolling_for(values_in(totals), range.index));
    };
    if (probes.empty()) return usual_loop();
    branch(ir::operation(ir::Op::Equal, {probes[0], probes[0]}), [&] {
      usual_loop();
      assign(probes[0], std::accumulate(probes.begin() + 1, probes.end(), probes[0]));
    });
    // It does a minimum no harm to see its values twice.
    branch(ir::operation(ir::Op::NotEqual, {probes[0], probes[0]}),
           [&] { loop(steps, ir::integer_term(1), [&] { pass(false); }); });
  });
  return true;
}

std::vector<Term> Printer::declare_nan_probes(const std::vector<Total>& totals) {
  // With more for each probe, its additions would wait for each other.
  constexpr std::size_t totals_per_probe = 16;
  const ir::Type type = totals.front().result.type();
  const auto suits = [&](const Total& total) {
    return (total.reduction == ir::Reduction::Min || total.reduction == ir::Reduction::Max) &&
           total.value.type() == type && total.result.type() == type;
  };
  std::vector<Term> probes;
  // GPUs have an instruction for the lesser of two floats, but not of two doubles.
  if (type != ir::Type{ir::Type::Base::Float} || !std::ranges::all_of(totals, suits) ||
      ir::has_term<Term::Reduce>(values_in(totals)))
    return probes;
  const Term zero = ir::real_term(0, type);
  while (probes.size() < totals.size() / totals_per_probe)
    probes.push_back(declare("probe", zero, zero));
  return probes;
}

void Printer::update_ignoring_nans(const std::vector<Total>& totals,
                                   const std::vector<Term>& probes) {
  for (std::size_t place = 0; const Total& total : totals) {
    const Term value = settle(total.value);
    const Term::Call extreme{total.reduction == ir::Reduction::Min ? "fmin" : "fmax"};
    assign(total.result, {extreme, value.type(), {total.result, value}});
    // Infinities of opposite signs would make a NaN of their own.
    const Term& probe = probes[place++ % probes.size()];
    assign(probe, probe + Term(Term::Call{"fabs"}, value.type(), {value}));
  }
}

}  // namespace defg::formula
