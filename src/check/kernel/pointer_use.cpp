#include "check/kernel/pointer_use.hpp"

#include <algorithm>
#include <set>

namespace defg::check {
namespace {

// libclang does not name operators or implicit casts. Types tell them apart instead: in OpenCL
// every lvalue has an address space and no rvalue does, so an operator whose left operand still
// has one is an assignment, and an implicit cast that drops it is a load.
bool is_lvalue(const Node& node) {
  if (!node.is_decayed_array()) return address_space_of(node.type()) != AddressSpace::None;
  return node.kind() == CXCursor_ParenExpr ? is_lvalue(*node.children.front())
                                           : node.kind() == CXCursor_DeclRefExpr;
}

/// Whether the parent is one component, as in `p->x`: the one lvalue that has no address space.
bool is_component_through(const Node& pointer) {
  const CXType pointee = clang_getPointeeType(pointer.type());
  return pointer.parent->kind() == CXCursor_UnexposedExpr && pointee.kind == CXType_ExtVector &&
         clang_getElementType(pointee).kind == pointer.parent->type().kind;
}

bool is_first_child(const Node& node) {
  return node.parent->children.front() == &node;
}

class Tracer {
 public:
  Tracer(const std::vector<const Node*>& functions, const SyntaxTree& tree)
      : functions_(functions), tree_(tree) {}

  PointerUse use;

  /// `declaration` may hold the pointer; `scope` is its function.
  void follow_variable(CXCursor declaration, const Node& scope) {
    scope.for_each([&](const Node& node) {
      if (node.kind() == CXCursor_DeclRefExpr &&
          clang_equalCursors(clang_getCursorReferenced(node.cursor), declaration) != 0 &&
          visited_.insert(&node).second) {
        follow_variable_use(node);
      }
    });
  }

 private:
  void follow_variable_use(const Node& variable) {
    const Node& parent = *variable.parent;
    if (parent.kind() == CXCursor_ParenExpr) return follow_variable_use(parent);
    if (parent.kind() == CXCursor_UnaryExpr) return;  // sizeof
    const bool takes_its_address = clang_getPointeeType(parent.type()).kind == CXType_Pointer;
    if (takes_its_address || !parent.is_pointer()) {
      use.escapes = true;
    } else {
      follow_pointer(parent);
    }
  }

  /// The value of `pointer` points into the buffer.
  void follow_pointer(const Node& pointer) {
    if (!visited_.insert(&pointer).second) return;
    const Node& parent = *pointer.parent;
    switch (parent.kind()) {
      case CXCursor_ArraySubscriptExpr:
      case CXCursor_MemberRefExpr:
      case CXCursor_UnaryOperator:
        if (is_lvalue(parent)) follow_element(parent);
        break;
      case CXCursor_ParenExpr:
      case CXCursor_UnexposedExpr:
      case CXCursor_CStyleCastExpr:
        if (is_component_through(pointer)) return follow_element(parent);
        if (parent.is_pointer()) return follow_pointer(parent);
        if (parent.type().kind != CXType_Bool && parent.type().kind != CXType_Void)
          use.escapes = true;
        break;
      case CXCursor_BinaryOperator:
        if (is_lvalue(*parent.children.front())) follow_assignment(*parent.children.front());
        [[fallthrough]];
      case CXCursor_ConditionalOperator:
        if (parent.is_pointer()) follow_pointer(parent);
        break;
      case CXCursor_VarDecl: return follow_variable(parent.cursor, parent.outermost());
      case CXCursor_CallExpr: return follow_argument(pointer);
      case CXCursor_ReturnStmt: return follow_result(parent.outermost());
      case CXCursor_UnaryExpr: break;  // sizeof
      default:
        if (clang_isStatement(parent.kind()) == 0 || parent.kind() == CXCursor_AsmStmt ||
            parent.parent->kind() == CXCursor_StmtExpr) {
          use.escapes = true;
        }
    }
  }

  void follow_assignment(const Node& target) {
    if (target.kind() == CXCursor_DeclRefExpr && target.is_pointer()) {
      follow_variable(clang_getCursorReferenced(target.cursor), target.outermost());
    } else {
      use.escapes = true;
    }
  }

  /// `element` is an lvalue inside the buffer.
  void follow_element(const Node& element) {
    const Node& parent = *element.parent;
    if (is_lvalue(parent)) return follow_element(parent);    // A field, component or parenthesis.
    if (parent.is_pointer()) return follow_pointer(parent);  // `&`, or an array's decay.
    switch (parent.kind()) {
      case CXCursor_UnaryExpr: break;
      case CXCursor_UnexposedExpr: use.reads = true; break;
      case CXCursor_BinaryOperator:
        (is_first_child(element) ? use.stores : use.reads) = true;
        break;
      case CXCursor_CompoundAssignOperator:
      case CXCursor_UnaryOperator: use.reads = use.updates = true; break;
      default: use.escapes = true;
    }
  }

  void follow_argument(const Node& argument) {
    const Node& call = *argument.parent;
    // The first child is the function itself.
    const auto index = static_cast<std::size_t>(std::ranges::find(call.children, &argument) -
                                                call.children.begin() - 1);
    const Node* const callee = tree_.callee(call);
    if (callee == nullptr) return follow_builtin(call.name(), index);
    const std::vector<const Node*> parameters = callee->all(CXCursor_ParmDecl);
    if (index < parameters.size()) {
      follow_variable(parameters[index]->cursor, *callee);
    } else {
      use.escapes = true;
    }
  }

  void follow_builtin(const std::string& name, std::size_t index) {
    static const std::set<std::string> with_second_result{"fract", "frexp",  "lgamma_r",
                                                          "modf",  "remquo", "sincos"};
    if (name.starts_with("vload")) {
      use.reads = true;
    } else if (name.starts_with("vstore") || with_second_result.contains(name)) {
      use.stores = true;
    } else if (name.starts_with("atom")) {
      use.reads = use.updates = true;
      if (name.ends_with("_xchg") || name.find("_store") != std::string::npos) use.stores = true;
    } else if (name.starts_with("async_work_group")) {
      (index == 0 ? use.stores : use.reads) = true;
    } else if (name != "prefetch") {
      use.escapes = true;
    }
  }

  void follow_result(const Node& function) {
    for (const Node* caller : functions_) {
      caller->for_each([&](const Node& node) {
        if (node.kind() == CXCursor_CallExpr && tree_.callee(node) == &function) {
          follow_pointer(node);
        }
      });
    }
  }

  const std::vector<const Node*>& functions_;
  const SyntaxTree& tree_;
  std::set<const Node*> visited_;
};

}  // namespace

PointerUse trace_pointer(const Node& parameter, const std::vector<const Node*>& functions,
                         const SyntaxTree& tree) {
  Tracer tracer(functions, tree);
  tracer.follow_variable(parameter.cursor, parameter.outermost());
  return tracer.use;
}

}  // namespace defg::check
