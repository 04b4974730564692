#pragma once

namespace defg::rt {

/// What `merge`, `reduce` and `scan` combine values with.
enum class Operation { Sum, Min, Max, And, Or, Norm };

}  // namespace defg::rt
