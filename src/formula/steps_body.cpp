// A work-group copies a tile and its halo to local memory, and makes each step there on a smaller
// part of it. On a periodic axis the tile's coordinates run past the buffer's ends. On a GPU, an
// *inner* tile is far from those ends, and stays in registers.
#include "formula/kernel_body.hpp"
#include "formula/step_registers.hpp"

namespace defg::formula {
namespace {

class StepPrinter {
 public:
  StepPrinter(const Schedule& schedule, const ir::Compute::Repetition& repetition, Printer& printer)
      : schedule_(schedule),
        tile_(schedule.step_tile.value()),
        repetition_(repetition),
        printer_(printer) {}

  KernelBody print() {
    KernelBody body = define_tile();
    const std::vector<Store>& stores = schedule_.stores;
    std::vector<Store> copies = stores;
    for (std::size_t index = 0; index < stores.size(); ++index) {
      const ir::Type& type = stores[index].value.type();
      copies[index].value = {Term::Load{repetition_.sources[index]}, type,
                             stores[index].subscripts};
      arrays_.push_back(printer_.declare_local("tile", type, 2 * tile_.cells()));
    }
    const Term& count = repetition_.count;

    if (StepRegisters::suits(schedule_)) inner_.emplace(schedule_, copies, firsts_, printer_);

    std::vector<Store> loads = copies;
    for (Store& load : loads) load.value = ir::substituted(load.value, wrapped_);
    use_tiles(std::nullopt, ir::integer_term(0));
    sweep_unless_inner(&StepRegisters::load, loads, count, 1);

    const Term step = printer_.new_index("step");
    printer_.loop({step, ir::integer_term(1), count}, ir::integer_term(1), [&] {
      if (inner_) {
        use_tiles(std::nullopt, remainder(step + 1, 2));
        printer_.branch(inner_->is_inner(), [&] { inner_->share(); });
      }
      synchronize();
      use_tiles(remainder(step + 1, 2), remainder(step, 2));
      sweep_unless_inner(&StepRegisters::step, stores_in_tile(), count - step,
                         tile_.has_group() ? 1 : schedule_.rows);
    });

    synchronize();
    use_tiles(remainder(count, 2), std::nullopt);
    sweep_unless_inner(&StepRegisters::store, copies, ir::integer_term(0), 1);
    return body;
  }

 private:
  KernelBody define_tile() {
    KernelBody body;
    for (std::size_t index = 0; index < tile_.axes.size(); ++index) {
      const StepTile::Axis& axis = tile_.axes[index];
      const ir::IndexRange& loop = schedule_.parallel[index];
      printer_.define(firsts_.emplace_back(printer_.new_index("first")),
                      id_term("get_group_id", index) * ir::integer_term(axis.core));
      if (axis.is_periodic)
        wrapped_.emplace(loop.index, Term(Term::Edge{ir::EdgeRule::Wrap}, ir::integer_type,
                                          {loop.index, loop.to + 1}));
      body.group.push_back(axis.group);
      body.extents.push_back(rounded_up_quotient(ir::count_of(loop), axis.core) *
                             ir::integer_term(axis.group));
    }
    return body;
  }

  void synchronize() {
    if (tile_.has_group()) printer_.barrier();
  }

  /// Says which half of each array, if either, stands for the source and for the target.
  void use_tiles(const std::optional<Term>& source, const std::optional<Term>& target) {
    printer_.tiles.clear();
    const auto use = [&](const Term& half, const auto& buffer_at) {
      Term origin = half * ir::integer_term(tile_.cells()) + tile_.padding();
      std::vector<int> pitches{1};
      for (std::size_t axis = 0; axis < firsts_.size(); ++axis) {
        const Term first = firsts_[axis] - std::int64_t{tile_.steps} * tile_.axes[axis].radius;
        origin = origin - first * ir::integer_term(pitches[axis]);
        pitches.push_back(pitches[axis] * tile_.extent(axis));
      }
      const Term offset = printer_.new_index("origin");
      printer_.define(offset, origin);
      for (std::size_t index = 0; index < arrays_.size(); ++index)
        printer_.tiles.emplace(buffer_at(index), Printer::Tile{arrays_[index], offset, pitches});
    };
    if (source) use(*source, [&](std::size_t index) { return repetition_.sources[index]; });
    if (target) use(*target, [&](std::size_t index) { return schedule_.stores[index].buffer; });
  }

  /// Along a periodic axis a source's neighbours are those in the tile. Any other use of that
  /// index needs its place in the buffer.
  std::vector<Store> stores_in_tile() const {
    std::vector<Store> stores = schedule_.stores;
    ir::Substitution change = wrapped_;
    for (const ir::VariableId source : repetition_.sources) {
      for (const Term& load : loads_of(source, values_of(stores))) {
        std::vector<Term> subscripts = load.operands();
        for (std::size_t axis = 0; axis < subscripts.size(); ++axis) {
          if (tile_.axes[axis].is_periodic) subscripts[axis] = without_edges(subscripts[axis]);
        }
        change.emplace(load, ir::rebuilt(load, std::move(subscripts)));
      }
    }
    for (Store& store : stores) store.value = ir::substituted(store.value, change);
    return stores;
  }

  void sweep_unless_inner(void (StepRegisters::*if_inner)(), const std::vector<Store>& stores,
                          const Term& steps_left, int rows) {
    if (!inner_) return sweep(stores, steps_left, rows);
    printer_.branch(
        inner_->is_inner(), [&] { std::invoke(if_inner, *inner_); },
        [&] { sweep(stores, steps_left, rows); });
  }

  /// Makes the stores on the core, and on the halo that so many further steps need.
  void sweep(const std::vector<Store>& stores, const Term& steps_left, int rows) {
    Schedule block{.stores = stores, .lanes = schedule_.lanes, .rows = rows};
    for (std::size_t index = 0; index < tile_.axes.size(); ++index) {
      const StepTile::Axis& axis = tile_.axes[index];
      const ir::IndexRange& loop = schedule_.parallel[index];
      const Term halo =
          steps_left.integer() == 0 ? steps_left : steps_left * ir::integer_term(axis.radius);
      const Term from = firsts_[index] - halo;
      const Term last = firsts_[index] + (axis.core - 1);
      const ir::IndexRange& range = block.parallel.emplace_back(
          ir::IndexRange{loop.index, printer_.new_index("low"), printer_.new_index("high")});
      printer_.define(range.from, axis.is_periodic ? from : ir::greatest(from, loop.from));
      printer_.define(range.to, axis.is_periodic ? ir::least(last, loop.to) + halo
                                                 : ir::least(last + halo, loop.to));
    }
    block.interior = interior_of({block.parallel, stores}, block.parallel);
    print_loops(block, block.parallel.size());
  }

  void print_loops(const Schedule& block, std::size_t depth) {
    if (depth == 0) return print_block(block, printer_);
    const ir::IndexRange& range = block.parallel[depth - 1];
    const int group = tile_.axes[depth - 1].group;
    const std::int64_t size = block.reach(depth - 1) + 1;
    const Term start = size > 1 ? printer_.new_index("block") : range.index;
    const Term own = group > 1 ? id_term("get_local_id", depth - 1) * ir::integer_term(size)
                               : ir::integer_term(0);
    printer_.loop({start, range.from + own, range.to}, ir::integer_term(group * size), [&] {
      // The last block overlaps the one before, so that it is whole too.
      if (size > 1)
        printer_.define(range.index,
                        ir::greatest(ir::least(start, range.to - (size - 1)), range.from));
      print_loops(block, depth - 1);
    });
  }

  const Schedule& schedule_;
  const StepTile& tile_;
  const ir::Compute::Repetition& repetition_;
  Printer& printer_;
  std::vector<Term> firsts_;  ///< Of the core.
  std::optional<StepRegisters> inner_;
  std::vector<std::string> arrays_;  ///< One for each store, with a half for each parity of step.
  ir::Substitution wrapped_;
};

}  // namespace

KernelBody print_steps_body(const Schedule& schedule, const ir::Compute::Repetition& repetition,
                            Printer& printer) {
  return StepPrinter(schedule, repetition, printer).print();
}

}  // namespace defg::formula
