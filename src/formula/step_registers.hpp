#pragma once

#include "formula/printer.hpp"

namespace defg::formula {

/// The cells of a tile that one work-item of a GPU keeps through all the steps: part of a column,
/// or cells a group's size apart if the tile has one axis. Nothing tests their bounds. So each step
/// spoils one more ring of the halo, which no result needs any longer.
class StepRegisters {
 public:
  static bool suits(const Schedule& schedule);

  /// Declares the cells. `copies` store each source's element unchanged, and `firsts` are the
  /// core's.
  StepRegisters(const Schedule& schedule, const std::vector<Store>& copies,
                const std::vector<Term>& firsts, Printer& printer);

  /// Whether the tile and its halo need no edge rule. The rest may be printed only where it holds.
  const Term& is_inner() const { return is_inner_; }
  void load();
  /// Stores all cells, for the neighbours to read from the printer's tiles.
  void share();
  void step();
  /// Stores the cells of the core.
  void store();

 private:
  /// A store for each cell.
  std::vector<Store> for_cells(const std::vector<Store>& stores) const;
  std::vector<Store> stores_of_cells() const;

  const Schedule& schedule_;
  const StepTile& tile_;
  const std::vector<Term>& firsts_;
  Printer& printer_;
  Term is_inner_;
  std::vector<Term> places_;  ///< Of the first cell.
  std::vector<Store> copies_;
  std::vector<Store> steps_;
  std::vector<Term> cells_;
};

}  // namespace defg::formula
