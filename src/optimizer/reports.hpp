// A plan, as `--explain` and `--emit=dot` show it.
#pragma once

#include <string>

#include "ir/program.hpp"

namespace defg::optimizer {

std::string explain(const ir::Program& plan);

/// A Graphviz picture: statements as boxes, nested as in the program, and variables as ellipses.
std::string to_dot(const ir::Program& plan);

}  // namespace defg::optimizer
