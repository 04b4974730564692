#include "check/check.hpp"

#include "check/passes.hpp"

namespace defg::check {

void check_program(ir::Program& program, const std::vector<std::string>& kernel_folders,
                   ir::Diagnostics& diagnostics) {
  Context context(program, diagnostics);
  check_declared_names(context);
  evaluate_constants(context);
  read_kernels(context, kernel_folders);  // After the constants, which defines use.
  resolve_structs(context);               // Before any expression can ask a variable's type.
  check_variables(context);
  check_kernel_ranges(context);
  check_statements(context);
  if (diagnostics.has_errors()) return;

  // These need to know what every statement writes.
  correct_unwritten_inputs(context);
  check_function_signatures(context);
  warn_about_early_initial_values(context);
}

}  // namespace defg::check
