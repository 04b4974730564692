#pragma once

#include <string>

#include "ir/diagnostics.hpp"
#include "ir/text.hpp"
#include "parser/parser.hpp"
#include "support/catch.hpp"

namespace test {

inline std::string program_of(const std::string& lines) {
  return "declare application test\n" + lines + "\nend\n";
}

inline defg::ir::Program parse(const std::string& text) {
  defg::ir::Diagnostics diagnostics;
  const auto program = defg::parser::parse_program(text, diagnostics);
  INFO(diagnostics.render());
  REQUIRE(program);
  return *program;
}

inline std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int index = 0; index < count; ++index) all += text;
  return all;
}

/// The statements and transfers, one a line, indented by their depth.
inline std::string outline(const defg::ir::Block& block, const std::string& indent = "") {
  std::string text;
  for (const defg::ir::Statement& statement : block) {
    if (statement.as<defg::ir::Remark>() != nullptr) continue;
    text += indent + defg::ir::to_text(statement) + "\n";
    if (const auto* sequence = statement.as<defg::ir::Sequence>()) {
      text += outline(sequence->on_entry, indent + "  on entry: ");
      text += outline(sequence->body, indent + "  ");
    } else if (const auto* loop = statement.as<defg::ir::Loop>()) {
      text += outline(loop->body, indent + "  ");
    } else if (const auto* branch = statement.as<defg::ir::If>()) {
      text += outline(branch->then_body, indent + "  ");
      text += outline(branch->else_body, indent + "  else: ");
    }
  }
  return text;
}

}  // namespace test
