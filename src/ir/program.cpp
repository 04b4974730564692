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

}  // namespace defg::ir
