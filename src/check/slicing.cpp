#include <algorithm>

#include "check/expressions.hpp"
#include "check/passes.hpp"
#include "ir/suggestion.hpp"

namespace defg::check {

void check_slice_mark(ir::SliceMark& mark, Context& context) {
  using Kind = ir::SliceMark::Kind;
  context.in_slice = mark.kind == Kind::Part;
  for (ir::Expr& operand : mark.operands) check_integer(operand, "a mark's operand", context);
  context.in_slice = false;

  const std::vector<std::string> operations{"sum", "min", "max", "and", "or"};
  if (mark.kind == Kind::Merge && std::ranges::count(operations, mark.merge_operation) == 0) {
    context.diagnostics
        .error(mark.at, "'merge' takes sum, min, max, and or or, not '{}'", mark.merge_operation)
        .suggest(ir::closest_word(mark.merge_operation, operations));
  }
}

}  // namespace defg::check
