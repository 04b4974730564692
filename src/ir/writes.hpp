#pragma once

#include <map>
#include <string>
#include <vector>

#include "ir/statement.hpp"

namespace defg::ir {

/// The variables that a checked statement may change, leaving out the statements inside it.
std::vector<std::string> variables_written_by(const Statement& statement);

/// Each variable that `block` may change, and the first statement that does.
std::map<std::string, Location> first_writes(const Block& block);

/// Whether another argument's `append` names this one.
bool is_append_counter(const Argument& argument, const Execute& execute);

}  // namespace defg::ir
