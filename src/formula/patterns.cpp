#include "formula/patterns.hpp"

#include "ir/linear.hpp"

namespace defg::formula {
namespace {

/// Those that `roots` always need, and those that their passes always need.
void add_needed_reductions(const std::vector<Term>& roots, std::unordered_set<Term>& found) {
  for (const Term& reduction : outer_reductions(roots)) {
    if (found.insert(reduction).second) add_needed_reductions({reduction[3]}, found);
  }
}

}  // namespace

bool is_contiguous(const Term& load, const Term& index) {
  const std::vector<Term>& subscripts = load.operands();
  return !load.as<Term::Load>()->field_offset &&
         ir::moves_with(without_edges(subscripts[0]), index) &&
         std::none_of(subscripts.begin() + 1, subscripts.end(),
                      [&](const Term& subscript) { return subscript.uses(index); });
}

bool runs_along_memory(const Term& reduction) {
  const Term& index = reduction[0];
  int balance = 0;
  ir::for_each_term({reduction[3]}, [&](const Term& term) {
    if (term.as<Term::Load>() != nullptr && term.uses(index))
      balance += is_contiguous(term, index) ? 1 : -1;
  });
  // Elements that all results read alike are better walked by each result alone.
  const auto is_own = [&](const Term& term) {
    return term.as<Term::Load>() != nullptr && is_contiguous(term, index) &&
           (term.indexes().size() > 1 || reduction[3].indexes().size() == 1);
  };
  return balance > 0 && ir::any_term({reduction[3]}, is_own);
}

bool suits_reduction_lanes(const Term& reduction) {
  return runs_along_memory(reduction) && !ir::gives_index(reduction.as<Term::Reduce>()->reduction);
}

bool has_only_numbers(const std::vector<Term>& terms, const Term& index) {
  return !ir::any_term(
      terms, [&](const Term& term) { return term.uses(index) && term.type().is_vector(); });
}

bool gains_by_jam(const std::vector<Term>& values, const Term& index) {
  constexpr std::size_t most_cost = 60;
  std::vector<Term> inner = outer_reductions(values);
  std::erase_if(inner, [&](const Term& reduction) { return !reduction.uses(index); });
  const auto shares_loads = [&](const Term& reduction) {
    const auto is_shared = [&](const Term& term) {
      return term.as<Term::Load>() != nullptr && term.uses(reduction[0]) && !term.uses(index);
    };
    return !reduction[1].uses(index) && !reduction[2].uses(index) &&
           !ir::has_term<Term::Reduce>({reduction[3]}) && ir::any_term({reduction[3]}, is_shared);
  };
  return !inner.empty() && std::ranges::all_of(inner, shares_loads) && cost_of(inner) <= most_cost;
}

std::optional<ir::IndexRange> reduced_row_of(const ir::Compute& compute, const ir::Plan& plan) {
  const auto covers = [&](const Store& store) {
    return store.subscripts == compute.stores.front().subscripts &&
           covers_buffer(compute, store, plan);
  };
  if (compute.loops.size() < 2 || !std::ranges::all_of(compute.stores, covers)) return std::nullopt;
  const auto row = std::ranges::find(compute.loops, compute.stores.front().subscripts[0],
                                     &ir::IndexRange::index);
  if (row == compute.loops.end()) return std::nullopt;
  std::set<int> others;
  for (const ir::IndexRange& loop : compute.loops) {
    if (loop.index != row->index) others.insert(loop.index.as<Term::Index>()->id);
  }
  std::unordered_set<Term> needed;
  add_needed_reductions(compute.terms(), needed);
  const auto is_unfit = [&](const Term& term) {
    if (term.as<Term::Edge>() != nullptr || term.as<Term::Inside>() != nullptr) return true;
    if (term.as<Term::Reduce>() == nullptr) return false;
    const auto is_read = [&](const Store& store) {
      return !loads_of(store.buffer, {term}).empty();
    };
    return !needed.contains(term) || term.indexes() != others || !are_equal(term[1], row->from) ||
           !are_equal(term[2], row->to) || !runs_along_memory(term) ||
           std::ranges::any_of(compute.stores, is_read);
  };
  return needed.empty() || ir::any_term(compute.terms(), is_unfit) ? std::nullopt
                                                                   : std::optional(*row);
}

}  // namespace defg::formula
