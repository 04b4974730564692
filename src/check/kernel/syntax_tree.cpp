#include "check/kernel/syntax_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "ir/source_file.hpp"

namespace defg::check {
namespace {

std::vector<CXCursor> children_of(CXCursor parent) {
  std::vector<CXCursor> children;
  clang_visitChildren(
      parent,
      [](CXCursor child, CXCursor /*parent*/, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

ir::FileLocation presumed(CXSourceLocation location) {
  CXString file;
  unsigned line = 0;
  unsigned column = 0;
  clang_getPresumedLocation(location, &file, &line, &column);
  return {to_string(file), {static_cast<int>(line), static_cast<int>(column)}};
}

}  // namespace

std::string to_string(CXString text) {
  const char* const characters = clang_getCString(text);
  std::string copy = characters != nullptr ? characters : "";
  clang_disposeString(text);
  return copy;
}

AddressSpace address_space_of(CXType type) {
  if (type.kind == CXType_Invalid) return AddressSpace::None;
  return static_cast<AddressSpace>(clang_getAddressSpace(type));
}

bool is_array(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

bool Node::is_decayed_array() const {
  if (!is_array(type()) || clang_isExpression(kind()) == 0) return false;
  switch (kind()) {
    case CXCursor_DeclRefExpr: return clang_getCursorReferenced(cursor).kind == CXCursor_ParmDecl;
    case CXCursor_ParenExpr:
    case CXCursor_UnaryOperator:
      return children.front()->is_decayed_array() &&
             clang_equalTypes(type(), children.front()->type()) != 0;
    case CXCursor_UnexposedExpr:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_ConditionalOperator: return true;
    default: return false;
  }
}

std::vector<const Node*> Node::all(CXCursorKind wanted) const {
  std::vector<const Node*> found = children;
  std::erase_if(found, [&](const Node* child) { return child->kind() != wanted; });
  return found;
}

ir::FileLocation location_of(CXCursor cursor) {
  return presumed(clang_getCursorLocation(cursor));
}

std::size_t offset_of(CXSourceLocation location) {
  unsigned offset = 0;
  clang_getExpansionLocation(location, nullptr, nullptr, nullptr, &offset);
  return offset;
}

SyntaxTree::SyntaxTree(const std::string& source, const std::vector<std::string>& options)
    : index_(clang_createIndex(0, 0), clang_disposeIndex),
      unit_(nullptr, clang_disposeTranslationUnit) {
  // Without this header clang carries on, with wrong types.
  if (!std::ifstream(DEFG_CLANG_INCLUDE_DIR "/opencl-c-base.h")) {
    throw ir::Failure("clang's " DEFG_CLANG_INCLUDE_DIR
                      "/opencl-c-base.h is missing; install the libclang-dev package");
  }
  std::vector<const char*> arguments{"-x",
                                     "cl",
                                     "-cl-std=CL1.2",
                                     "-target",
                                     "spir64",
                                     "-w",
                                     "-D__OPENCL_VERSION__=120",
                                     "-isystem",
                                     DEFG_CLANG_INCLUDE_DIR};
  for (const std::string& option : options) arguments.push_back(option.c_str());
  CXUnsavedFile file{"kernel.cl", source.data(), source.size()};
  unit_.reset(clang_parseTranslationUnit(index_.get(), file.Filename, arguments.data(),
                                         static_cast<int>(arguments.size()), &file, 1, 0));
  if (!unit_) throw ir::Failure("clang could not read it with these options");

  CXFile main_file = clang_getFile(unit_.get(), file.Filename);
  for (const CXCursor cursor : children_of(clang_getTranslationUnitCursor(unit_.get()))) {
    CXFile origin = nullptr;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &origin, nullptr, nullptr, nullptr);
    if (clang_File_isEqual(origin, main_file) == 0) continue;
    const Node* const node = declarations_.emplace_back(add(cursor, nullptr));
    if (node->kind() == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) != 0) {
      functions_.emplace(node->name(), node);
    }
  }
}

const Node* SyntaxTree::add(CXCursor cursor, const Node* parent) {
  Node& node = nodes_.emplace_back(Node{cursor, parent});
  for (const CXCursor child : children_of(cursor)) node.children.push_back(add(child, &node));
  return &node;
}

std::vector<ir::Finding> SyntaxTree::errors() const {
  std::vector<ir::Finding> errors;
  for (unsigned index = 0; index < clang_getNumDiagnostics(unit_.get()); ++index) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit_.get(), index);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      errors.push_back({presumed(clang_getDiagnosticLocation(diagnostic)),
                        to_string(clang_getDiagnosticSpelling(diagnostic))});
    }
    clang_disposeDiagnostic(diagnostic);
  }
  return errors;
}

const Node* SyntaxTree::function(const std::string& name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second;
}

const Node* SyntaxTree::callee(const Node& call) const {
  const CXCursor definition = clang_getCursorDefinition(clang_getCursorReferenced(call.cursor));
  const auto [first, last] = functions_.equal_range(call.name());
  const auto found = std::find_if(first, last, [&](const auto& overload) {
    return clang_equalCursors(overload.second->cursor, definition) != 0;
  });
  return found == last ? nullptr : found->second;
}

}  // namespace defg::check
