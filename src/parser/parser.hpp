#pragma once

#include <optional>
#include <string>

#include "ir/diagnostics.hpp"
#include "ir/program.hpp"

namespace defg::parser {

/// Turns source text into a tree. Empty if there were syntax errors.
std::optional<ir::Program> parse_program(const std::string& text, ir::Diagnostics& diagnostics);

std::optional<ir::Expr> parse_expression(const std::string& text, ir::Diagnostics& diagnostics);

}  // namespace defg::parser
