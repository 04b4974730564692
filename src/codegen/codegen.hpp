#pragma once

#include <string>

#include "ir/diagnostics.hpp"
#include "ir/program.hpp"

namespace defg::codegen {

/// Reports names and flags that are distinct in a checked program but would collide in C++.
void check_names(const ir::Program& program, ir::Diagnostics& diagnostics);

struct GeneratedCode {
  std::string header;
  std::string source;
};

/// `header_name` is how the source will include the header.
GeneratedCode generate(const ir::Program& plan, const std::string& header_name);

}  // namespace defg::codegen
