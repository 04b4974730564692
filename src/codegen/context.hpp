#pragma once

#include <string>
#include <vector>

#include "codegen/names.hpp"
#include "codegen/templates.hpp"

namespace defg::codegen {

/// What the parts of the generator share.
struct Context {
  explicit Context(const ir::Program& generated)
      : plan(generated), declarations(generated), own_names(generated) {}

  const ir::Program& plan;
  const ir::Declarations declarations;
  OwnNames own_names;
  /// The C++ names of the enclosing sequences, outermost first.
  std::vector<std::string> sequences;
  /// The `code` statements met so far.
  std::vector<Fields> morsels;

  std::string namespace_name() const { return plan.name.text + "_app"; }
  /// The source's name without its folder, as a literal.
  std::string file_literal() const;
  std::string type_name(const ir::Type& type) const;
  /// Sets the line that a failure is reported at.
  std::string line_mark(ir::Location at, const std::string& comment = "");
  /// Renders a template, which may also use `run`, `command` and `namespace`.
  std::string emit(const std::string& name, Fields fields);
};

}  // namespace defg::codegen
