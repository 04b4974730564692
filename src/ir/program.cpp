#include "ir/program.hpp"

namespace defg::ir {

Declarations::Declarations(const Program& program) {
  for (const Constant& item : program.constants) constants_.emplace(item.name.text, &item);
  for (const Variable& item : program.variables) variables_.emplace(item.name.text, &item);
  for (const Kernel& item : program.kernels) kernels_.emplace(item.name.text, &item);
}

const Variable* Declarations::buffer(const std::string& name) const {
  const Variable* const found = variable(name);
  return found != nullptr && found->is_buffer() ? found : nullptr;
}

const SliceMark* Declarations::mark_of(const Argument& argument) const {
  if (argument.mark) return &*argument.mark;
  const Variable* const named = argument.by_reference ? buffer(argument.expr.text) : nullptr;
  return named != nullptr && named->mark ? &*named->mark : nullptr;
}

}  // namespace defg::ir
