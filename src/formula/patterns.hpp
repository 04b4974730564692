// How a formula's loads move through memory.
#pragma once

#include "formula/pass.hpp"

namespace defg::formula {

/// Whether the load walks through memory as the index does, but for its edges.
bool is_contiguous(const Term& load, const Term& index);
/// Whether lanes or work-items can share the reduction, and then read neighbouring elements.
bool runs_along_memory(const Term& reduction);
/// Whether a CPU can make it in vectors.
bool suits_reduction_lanes(const Term& reduction);
/// Whether each term that uses the index is a single number, and so can become a vector.
bool has_only_numbers(const std::vector<Term>& terms, const Term& index);
/// Whether several values of the index would share loads in the reductions inside `values`.
bool gains_by_jam(const std::vector<Term>& values, const Term& index);

/// The loop along which the first store walks through memory, if each element needs reductions
/// over the whole of that row, and no others.
std::optional<ir::IndexRange> reduced_row_of(const ir::Compute& compute, const ir::Plan& plan);

}  // namespace defg::formula
