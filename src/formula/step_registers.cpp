#include "formula/step_registers.hpp"

namespace defg::formula {
namespace {

Term is_within(const Term& low, const Term& high, const ir::IndexRange& range) {
  return ir::both(ir::operation(ir::Op::GreaterEqual, {low, range.from}),
                  ir::operation(ir::Op::LessEqual, {high, range.to}));
}

}  // namespace

bool StepRegisters::suits(const Schedule& schedule) {
  // A spoilt cell may hold any value of its type. No subscript's proof assumes more, but a function
  // of the user's might never return.
  const auto calls_user = [](const Term& term) {
    return term.as<Term::Call>() != nullptr && term.as<Term::Call>()->function;
  };
  return schedule.step_tile.value().has_group() &&
         !ir::any_term(values_of(schedule.stores), calls_user);
}

StepRegisters::StepRegisters(const Schedule& schedule, const std::vector<Store>& copies,
                             const std::vector<Term>& firsts, Printer& printer)
    : schedule_(schedule),
      tile_(schedule.step_tile.value()),
      firsts_(firsts),
      printer_(printer),
      is_inner_(printer.new_index("is_inner")) {
  const Interior interior =
      schedule.interior.value_or(Interior{schedule.parallel, schedule.stores});
  Term holds = ir::integer_term(1, ir::truth_type);
  for (std::size_t index = 0; index < tile_.axes.size(); ++index) {
    const std::int64_t halo = std::int64_t{tile_.steps} * tile_.axes[index].radius;
    const Term low = firsts[index] - halo;
    holds = ir::both(holds, is_within(low, low + (tile_.extent(index) - 1), interior.box[index]));
    const Term spacing = ir::integer_term(index > 0 ? schedule.rows : 1);
    printer.define(places_.emplace_back(printer.new_index("own")),
                   low + id_term("get_local_id", index) * spacing);
  }
  printer.define(is_inner_, holds);
  copies_ = for_cells(copies);
  steps_ = for_cells(interior.stores);
  for (const Store& copy : copies_) cells_.push_back(printer.declare("cell", copy.value.type()));
}

std::vector<Store> StepRegisters::for_cells(const std::vector<Store>& stores) const {
  ir::Substitution places;
  for (std::size_t index = 0; index < firsts_.size(); ++index)
    places.emplace(schedule_.parallel[index].index, places_[index]);
  const std::size_t last = firsts_.size() - 1;
  const int group = tile_.axes[last].group;
  return stores_for_rows(substituted(stores, places), places_[last], tile_.extent(last) / group,
                         last == 0 ? group : 1);
}

std::vector<Store> StepRegisters::stores_of_cells() const {
  std::vector<Store> stores = copies_;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) stores[cell].value = cells_[cell];
  return stores;
}

void StepRegisters::load() {
  printer_.assign_all(cells_, values_of(copies_));
}

void StepRegisters::share() {
  printer_.store(stores_of_cells());
}

void StepRegisters::step() {
  ir::Substitution own;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell)
    own.emplace(copies_[cell].value, cells_[cell]);
  printer_.assign_all(cells_, values_of(substituted(steps_, own)));
}

void StepRegisters::store() {
  for (Store& store : stores_of_cells()) {
    Term is_in_core = ir::integer_term(1, ir::truth_type);
    for (std::size_t index = 0; index < firsts_.size(); ++index) {
      const Term& place = store.subscripts[index];
      const Term last = firsts_[index] + (tile_.axes[index].core - 1);
      is_in_core = ir::both(is_in_core, is_within(place, place, {place, firsts_[index], last}));
    }
    store.condition = is_in_core;
    printer_.store({store});
  }
}

}  // namespace defg::formula
