// libclang's view of an OpenCL file, as a tree that can be walked in both directions.
#pragma once

#include <clang-c/Index.h>

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ir/kernel_facts.hpp"

namespace defg::check {

/// Takes ownership of `text`.
std::string to_string(CXString text);

enum class AddressSpace { None, Global, Local, Constant };
/// Private and generic memory give values past `Constant`. An rvalue has `None`.
AddressSpace address_space_of(CXType type);

bool is_array(CXType type);

struct Node {
  CXCursor cursor;
  const Node* parent = nullptr;
  std::vector<const Node*> children;

  CXCursorKind kind() const { return cursor.kind; }
  std::string name() const { return to_string(clang_getCursorSpelling(cursor)); }
  CXType type() const { return clang_getCanonicalType(clang_getCursorType(cursor)); }
  bool is_pointer() const { return type().kind == CXType_Pointer || is_decayed_array(); }
  /// A parameter `float w[]` is a pointer, but libclang gives it and what is made of it array type.
  bool is_decayed_array() const;
  /// The function, or other declaration at file scope, that it is in.
  const Node& outermost() const { return parent == nullptr ? *this : parent->outermost(); }
  /// The children of one kind.
  std::vector<const Node*> all(CXCursorKind wanted) const;

  /// Visits this node and everything under it.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    visit(*this);
    for (const Node* child : children) child->for_each(visit);
  }
};

ir::FileLocation location_of(CXCursor cursor);
std::size_t offset_of(CXSourceLocation location);

class SyntaxTree {
 public:
  /// Throws `ir::Failure` if libclang cannot run at all.
  SyntaxTree(const std::string& source, const std::vector<std::string>& options);

  std::vector<ir::Finding> errors() const;

  const std::vector<const Node*>& declarations() const { return declarations_; }
  /// The definition of a function, or null for one that is built in or only declared.
  const Node* function(const std::string& name) const;
  /// The same for what `call` calls, which tells overloads apart.
  const Node* callee(const Node& call) const;

 private:
  const Node* add(CXCursor cursor, const Node* parent);

  std::unique_ptr<void, decltype(&clang_disposeIndex)> index_;
  std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> unit_;
  std::deque<Node> nodes_;
  std::vector<const Node*> declarations_;
  std::multimap<std::string, const Node*> functions_;
};

}  // namespace defg::check
