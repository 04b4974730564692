#pragma once

#include <string>
#include <vector>

#include "ir/diagnostics.hpp"
#include "ir/program.hpp"

namespace defg::check {

/// Reads the kernels, which are sought in `kernel_folders`, and checks the program against them.
/// If no error is reported, every field that the IR marks "set by the checker" is filled in.
void check_program(ir::Program& program, const std::vector<std::string>& kernel_folders,
                   ir::Diagnostics& diagnostics);

}  // namespace defg::check
