#include "parser/parser.hpp"

#include "parser/attempt.hpp"
#include "parser/recovery.hpp"
#include "parser/tree_builder.hpp"

namespace defg::parser {

std::optional<ir::Program> parse_program(const std::string& text, ir::Diagnostics& diagnostics) {
  // Each error costs another parse, so a long file gets fewer of them.
  constexpr std::size_t token_budget = 500'000;
  std::optional<std::vector<Token>> tokens = tokenize(text, diagnostics);
  for (std::size_t parsed = 0; tokens && parsed < token_budget && !diagnostics.is_full();) {
    const Attempt attempt(*tokens, Attempt::Goal::Program);
    if (const std::optional<SyntaxError>& error = attempt.error()) {
      if (!report_and_recover(*error, *tokens, diagnostics)) break;
      parsed += error->token;
    } else if (diagnostics.has_errors()) {
      break;
    } else {
      ir::Program program = TreeBuilder(*tokens, diagnostics)
                                .program(static_cast<DefgParser::ProgramContext*>(attempt.tree()));
      if (diagnostics.has_errors()) break;
      return program;
    }
  }
  return std::nullopt;
}

std::optional<ir::Expr> parse_expression(const std::string& text, ir::Diagnostics& diagnostics) {
  const std::optional<std::vector<Token>> tokens = tokenize(text, diagnostics);
  if (!tokens) return std::nullopt;
  const Attempt attempt(*tokens, Attempt::Goal::Expression);
  if (attempt.error()) return std::nullopt;
  ir::Expr expr =
      TreeBuilder(*tokens, diagnostics).expr(static_cast<DefgParser::ExprContext*>(attempt.tree()));
  if (diagnostics.has_errors()) return std::nullopt;
  return expr;
}

}  // namespace defg::parser
