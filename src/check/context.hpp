#pragma once

#include <string>
#include <vector>

#include "ir/diagnostics.hpp"
#include "ir/program.hpp"

namespace defg::check {

/// What the checker's passes share.
struct Context {
  Context(ir::Program& checked, ir::Diagnostics& sink)
      : program(checked), diagnostics(sink), declarations(checked) {}

  ir::Program& program;
  ir::Diagnostics& diagnostics;
  const ir::Declarations declarations;
  /// For each of the program's units, every struct that it defines.
  std::vector<std::vector<ir::StructLayout>> unit_structs;
  /// The counters of the enclosing sequences, outermost first; empty for one with no name.
  std::vector<std::string> counters;
  /// Inside a `part`, where `DEFG_LO` and `DEFG_HI` exist.
  bool in_slice = false;

  /// Null, with no message, if there is no such variable.
  ir::Variable* variable(const std::string& name);
  /// Null, after an error, unless `name` is a buffer.
  const ir::Variable* require_buffer(const ir::Name& name);
  /// Explains why `name` is not a variable.
  void report_not_a_variable(const ir::Name& name);
  /// Reports a name that starts with `DEFG_`.
  void refuse_reserved(const ir::Name& name);
  bool is_counter(const std::string& name) const;
};

}  // namespace defg::check
