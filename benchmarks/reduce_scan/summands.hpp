#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "harness/problems.hpp"

namespace bench {

/// Fresh random values for each round, and their running sums, for DEFG and CUB alike.
class Summands {
 public:
  /// The values are small enough for 2^27 of them to sum within 32 bits.
  const std::vector<std::int32_t>& draw(std::size_t count) {
    values_.resize(count);
    for (std::int32_t& value : values_) value = random_.below<std::int32_t>(16);
    sums_.resize(count);
    std::partial_sum(values_.begin(), values_.end(), sums_.begin());
    return values_;
  }

  template <class Sums>
  void verify(std::int32_t total, const Sums& sums) const {
    bench::verify("reduce", std::vector{total}, std::vector{sums_.back()});
    bench::verify("scan", sums, sums_);
  }

 private:
  Random random_;
  std::vector<std::int32_t> values_;
  std::vector<std::int32_t> sums_;
};

}  // namespace bench
