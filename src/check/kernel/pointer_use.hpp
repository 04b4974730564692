#pragma once

#include <vector>

#include "check/kernel/syntax_tree.hpp"

namespace defg::check {

struct PointerUse {
  bool reads = false;
  bool stores = false;   ///< Replaces values.
  bool updates = false;  ///< Changes values in place, as `+=` and atomics do.
  /// The pointer went somewhere that cannot be followed.
  bool escapes = false;
};

/// Follows a pointer parameter through copies, arithmetic and calls, to the loads and stores that
/// it may reach. `functions` are the kernel and all that it calls.
PointerUse trace_pointer(const Node& parameter, const std::vector<const Node*>& functions,
                         const SyntaxTree& tree);

}  // namespace defg::check
