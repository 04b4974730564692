#pragma once

#include <optional>
#include <string_view>

#include "check/context.hpp"

namespace defg::check {

/// Sets the type of `expr` and of its parts. It stays empty where an error was reported.
const std::optional<ir::Type>& check_expr(ir::Expr& expr, Context& context);

/// `what` names the place for the message, as in "a size".
bool check_integer(ir::Expr& expr, std::string_view what, Context& context);
bool check_number(ir::Expr& expr, std::string_view what, Context& context);

/// Numbers convert to each other, and fill a vector. Other types must match.
bool converts_to(const ir::Type& from, const ir::Type& to);
void check_assignment(ir::Expr& value, const ir::Variable& target, Context& context);

}  // namespace defg::check
