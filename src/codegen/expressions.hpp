// Expressions as C++. Integer arithmetic goes through `rt::Int`, which checks every operation.
#pragma once

#include <string>
#include <vector>

#include "codegen/context.hpp"

namespace defg::codegen {

/// In whatever C++ type comes naturally.
std::string value_code(const ir::Expr& expr, Context& context);
/// Converted to `type`, with a range check.
std::string value_code(const ir::Expr& expr, const ir::Type& type, Context& context);
/// Something that `rt::Int` can be made from.
std::string integer_code(const ir::Expr& expr, Context& context);
std::string integer_list_code(const std::vector<ir::Expr>& exprs, Context& context);
std::string condition_code(const ir::Expr& expr, Context& context);

std::string constant_code(const ir::ConstantValue& value);
/// The statement that gives a scalar the value.
std::string assignment_code(const ir::Variable& scalar, const ir::Expr& value, Context& context);
std::string assignment_code(const ir::Variable& scalar, const std::string& value);
/// An lvalue of the scalar's own type.
std::string scalar_reference_code(const ir::Variable& scalar);

}  // namespace defg::codegen
