// The pieces that codegen.cpp puts together. Lists are lines of code, not yet indented.
#pragma once

#include <string>
#include <vector>

#include "codegen/context.hpp"

namespace defg::codegen {

using Lines = std::vector<std::string>;

// header.cpp
std::string header_code(Context& context);
/// The parameter list of a host function or morsel.
std::string parameters_code(const std::vector<ir::Argument>& arguments, const char* attribute,
                            Context& context);

// declarations.cpp
Lines declarations_code(Context& context);

// kernels.cpp
/// Each unit that a statement uses, with its source text.
std::vector<Fields> embedded_units(Context& context);
Lines kernels_code(Context& context);
std::string launch_code(const ir::Execute& execute, Context& context);

// statements.cpp
Lines statements_code(const ir::Block& block, Context& context);

// roles.cpp
Lines flags_code(Context& context);
Lines inputs_code(Context& context);
Lines outputs_code(Context& context);

}  // namespace defg::codegen
