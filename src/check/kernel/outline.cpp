#include "check/kernel/outline.hpp"

#include "check/kernel/directives.hpp"

namespace defg::check {

std::optional<ir::KernelOutline> outline_of(const Node& kernel, const SyntaxTree& tree,
                                            const std::string& source) {
  const std::string name = kernel.name();
  bool declares_local = false;
  kernel.for_each([&](const Node& node) {
    if (node.kind() == CXCursor_VarDecl && address_space_of(node.type()) == AddressSpace::Local)
      declares_local = true;
  });
  if (!declares_local) return std::nullopt;
  int mentions = 0;
  for (const Node* declaration : tree.declarations()) {
    declaration->for_each([&](const Node& node) {
      if ((node.kind() == CXCursor_FunctionDecl || node.kind() == CXCursor_CallExpr) &&
          node.name() == name)
        ++mentions;
    });
  }

  const std::string code = without_comments(source);
  const std::size_t begin = offset_of(clang_getCursorLocation(kernel.cursor));
  const std::size_t brace = offset_of(clang_getCursorLocation(kernel.children.back()->cursor));
  if (mentions != 1 || code.compare(begin, name.size(), name) != 0 || code[brace] != '{')
    return std::nullopt;
  int depth = 0;
  for (std::size_t offset = begin; offset < brace && code[offset] != '#'; ++offset) {
    if (code[offset] == '(') ++depth;
    if (code[offset] == ')' && --depth == 0) return ir::KernelOutline{begin, offset, brace + 1};
  }
  return std::nullopt;
}

}  // namespace defg::check
