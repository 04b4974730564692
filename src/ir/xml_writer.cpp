#include <fmt/core.h>
#include <tinyxml2.h>

#include <functional>

#include "ir/literals.hpp"
#include "ir/xml.hpp"
#include "ir/xml_schema.hpp"

namespace defg::ir {
namespace {

class Writer {
 public:
  std::string write(Program program) {
    printer_.PushHeader(false, true);
    printer_.OpenElement("defg");
    attribute("format", xml_format_version);
    fill(program);
    printer_.CloseElement();
    return printer_.CStr();
  }

  template <class Value>
  void attribute(const char* key, const Value& value) {
    derived(key, text_of(value));
  }
  void identifier(const char* key, const std::string& text) { derived(key, text); }
  void derived(const char* key, std::string_view text) {
    // XML cannot hold every byte, and it folds line ends in attributes: C's escapes do neither.
    if (!text.empty()) printer_.PushAttribute(key, escape(text).c_str());
  }
  void expect(bool /*holds*/, const char* /*what*/) {}

  template <class Node>
  void child(const char* tag, Node& node) {
    printer_.OpenElement(tag);
    fill(node);
    printer_.CloseElement();
  }
  template <class Node>
  void child(const char* tag, std::optional<Node>& node) {
    if (node) child(tag, *node);
  }
  template <class Node, class View = std::identity>
  void children(const char* tag, std::vector<Node>& nodes, View view = {}) {
    for (Node& node : nodes) {
      auto&& viewed = view(node);
      child(tag, viewed);
    }
  }
  void block(const char* tag, Block& statements) {
    if (!statements.empty()) child(tag, statements);
  }

 private:
  static std::string text_of(const std::string& text) { return text; }
  static std::string text_of(bool value) { return schema::flag(value); }
  static std::string text_of(int value) { return std::to_string(value); }
  static std::string text_of(Location at) { return fmt::format("{}:{}", at.line, at.column); }
  static std::string text_of(const Type& type) { return type.name(); }
  template <class Enum>
  static std::string text_of(Enum value) {
    return std::string(spelling(value));
  }

  template <class Node>
  void fill(Node& node) {
    schema::describe(*this, node);
  }

  void fill(Block& statements) {
    for (Statement& statement : statements) {
      printer_.OpenElement(schema::statement_tags.at(statement.node.index()).data());
      attribute("at", statement.at);
      std::visit([this](auto& node) { fill(node); }, statement.node);
      printer_.CloseElement();
    }
  }

  /// In postfix order, so that a long sum does not nest deeper than XML readers go.
  void fill(Expr& expr) {
    for (Expr& operand : expr.operands) fill(operand);
    printer_.OpenElement(spelling(expr.kind).data());
    attribute("text", expr.text);
    if (expr.kind == Expr::Kind::Function) {
      attribute("operands", static_cast<int>(expr.operands.size()));
    }
    attribute("at", expr.at);
    if (expr.type) attribute("type", *expr.type);
    printer_.CloseElement();
  }

  tinyxml2::XMLPrinter printer_;
};

}  // namespace

std::string to_xml(const Program& program) {
  return Writer().write(program);
}

}  // namespace defg::ir
