// Which of a reduction's loads a work-group copies to local memory first.
#pragma once

#include "formula/schedule.hpp"

namespace defg::formula {

/// Every device has 32 KiB. Less lets a GPU run more groups at once.
constexpr std::size_t most_local_bytes = 24 << 10;

struct Staging {
  std::vector<Term> loads;
  int length = 0;  ///< How many values of the reduction's index are staged at once.
};

/// The loads that `values` always need, and that vary with `index`.
std::vector<Term> loads_of_each_pass(const std::vector<Term>& values, const Term& index);

/// Whether several work-items need the same element, or neighbours would read far apart.
bool gains_by_staging(const Term& load, const WorkGroup& group);

/// For a loop over `index` that computes `values`. It takes the loads that save the most traffic
/// for their room.
Staging staging_for(const std::vector<Term>& values, const Term& index, const WorkGroup& group,
                    std::size_t capacity);

}  // namespace defg::formula
