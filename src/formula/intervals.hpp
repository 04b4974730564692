#pragma once

#include <optional>

#include "formula/pass.hpp"

namespace defg::formula {

/// The ends are uniform, and mean something only if no range is empty.
struct Interval {
  Term low;
  Term high;
  bool is_exact = true;  ///< The term takes both values.
};

/// What an integer term can be while its indexes are in their ranges. Empty if data decides.
std::optional<Interval> interval_of(const Term& term, const Ranges& ranges);

/// Whether the two lists of subscripts never name the same element.
bool lie_apart(const std::vector<Term>& first, const std::vector<Term>& second,
               const Ranges& ranges);
/// The most values that an index with these bounds can take, if the host can tell.
std::optional<Term> length_of(const Term& from, const Term& to, const Ranges& loops);

}  // namespace defg::formula
