#pragma once

#include <optional>
#include <string>

#include "check/kernel/syntax_tree.hpp"

namespace defg::check {

/// Empty unless the kernel declares local variables, is written out in plain text, and is neither
/// declared nor called anywhere else.
std::optional<ir::KernelOutline> outline_of(const Node& kernel, const SyntaxTree& tree,
                                            const std::string& source);

}  // namespace defg::check
