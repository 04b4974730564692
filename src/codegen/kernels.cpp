// Kernels: their embedded source, their declarations and their launches.
#include <fmt/core.h>

#include <map>
#include <set>
#include <sstream>

#include "codegen/expressions.hpp"
#include "codegen/parts.hpp"
#include "ir/literals.hpp"
#include "ir/text.hpp"
#include "ir/walk.hpp"

namespace defg::codegen {
namespace {

/// In declaration order. One that is never run is not worth a driver's time.
std::set<const ir::Kernel*> executed_kernels(const Context& context) {
  std::set<const ir::Kernel*> kernels;
  ir::for_each_statement(context.plan.body, [&](const ir::Statement& statement) {
    if (const auto* execute = statement.as<ir::Execute>()) {
      kernels.insert(context.declarations.kernel(execute->kernel.text));
    }
  });
  return kernels;
}

/// Whether the runtime may choose the work-group size, and pad the range to suit it.
bool has_free_groups(const ir::KernelFacts& facts) {
  return !facts.work_group_use && facts.required_group.empty();
}

std::string unit_name(std::size_t unit, Context& context) {
  return context.own_names(fmt::format("kernel_source_{}", unit + 1));
}

std::string kernel_name(const ir::Kernel& kernel, Context& context) {
  return context.own_names(kernel.name.text + "_kernel");
}

/// A second entry point, which turns away the work-items outside the true range.
std::string padded_kernel(const ir::Kernel& kernel) {
  std::vector<Fields> parameters;
  for (const ir::KernelParameter& parameter : kernel.facts->parameters) {
    // A pointer to an array cannot be written as a type and then a name, but any pointer converts.
    const bool is_plain = parameter.spelling.find_first_of("([") == std::string::npos;
    const bool is_constant = parameter.space == ir::KernelParameter::Space::Constant;
    parameters.push_back({{"type", is_plain      ? parameter.spelling
                                   : is_constant ? "constant void*"
                                                 : "global void*"},
                          {"name", fmt::format("defg_{}", parameters.size())}});
  }
  const auto name_of = [](const Fields& parameter) { return parameter.at("name").text; };
  return render("padded_kernel", {{"function", kernel.function.text},
                                  {"parameters", parameters},
                                  {"arguments", ir::join(parameters, ", ", name_of)}});
}

std::string unit_text(const ir::KernelUnit& unit, const std::vector<const ir::Kernel*>& kernels) {
  std::set<std::string> wrappers;
  bool needs_true_sizes = false;
  for (const ir::Kernel* kernel : kernels) {
    if (!has_free_groups(*kernel->facts)) continue;
    wrappers.insert(padded_kernel(*kernel));
    needs_true_sizes = needs_true_sizes || kernel->facts->uses_global_size;
  }
  return (needs_true_sizes ? render("true_sizes", {}) + "\n" : "") + unit.source +
         ir::join(wrappers, "\n");
}

std::string traits_code(const ir::KernelFacts& facts) {
  Lines traits;
  if (has_free_groups(facts)) traits.emplace_back(".free_groups = true");
  if (facts.uses_global_size) traits.emplace_back(".uses_global_size = true");
  if (facts.uses_double) traits.emplace_back(".uses_double = true");
  if (facts.uses_printf) traits.emplace_back(".uses_printf = true");
  if (const auto& group = facts.required_group; !group.empty()) {
    traits.push_back(fmt::format(".required_group = {{{}, {}, {}}}", group[0], group[1], group[2]));
  }
  return ir::join(traits, ", ");
}

/// One extent serves all dimensions.
std::string extents_code(std::vector<ir::Expr> extents, int dimensions, Context& context) {
  if (extents.size() == 1) extents.resize(static_cast<std::size_t>(dimensions), extents[0]);
  return integer_list_code(extents, context);
}

std::string argument_code(const ir::Argument& argument, const ir::KernelParameter& parameter,
                          Context& context) {
  if (argument.form == ir::Argument::Form::Local) {
    return render("local_memory", {{"count", integer_code(argument.expr, context)},
                                   {"element_size", parameter.element_size}});
  }
  if (!argument.by_reference) {
    return render("by_value", {{"type", context.type_name(*parameter.type)},
                               {"value", value_code(argument.expr, context)}});
  }
  const char* const use = argument.overwrites ? "overwrite"
                          : argument.writes   ? "update"
                          : argument.reads    ? "read"
                                              : "unused";
  const bool is_buffer = context.declarations.buffer(argument.expr.text) != nullptr;
  return render("by_reference", {{"name", cpp_name(argument.expr.text)},
                                 {"use", use},
                                 {"resizable", is_buffer && argument.may_resize()}});
}

}  // namespace

std::vector<Fields> embedded_units(Context& context) {
  std::map<std::size_t, std::vector<const ir::Kernel*>> by_unit;
  for (const ir::Kernel* kernel : executed_kernels(context)) {
    by_unit[kernel->facts->unit].push_back(kernel);
  }
  std::vector<Fields> units;
  for (const auto& [index, kernels] : by_unit) {
    const ir::KernelUnit& unit = context.plan.units[index];
    std::vector<Fields> lines;
    std::istringstream text(unit_text(unit, kernels));
    for (std::string line; std::getline(text, line);) {
      lines.push_back({{"line", ir::quote(line + "\n")}});
    }
    units.push_back({{"name", unit_name(index, context)},
                     {"path", ir::quote(unit.path)},
                     {"options", ir::quote(unit.options)},
                     {"lines", lines}});
  }
  return units;
}

Lines kernels_code(Context& context) {
  Lines lines;
  for (const ir::Kernel* kernel : executed_kernels(context)) {
    lines.push_back(context.emit("kernel", {{"name", kernel_name(*kernel, context)},
                                            {"source", unit_name(kernel->facts->unit, context)},
                                            {"function", ir::quote(kernel->function.text)},
                                            {"traits", traits_code(*kernel->facts)}}));
  }
  return lines;
}

std::string launch_code(const ir::Execute& execute, Context& context) {
  const ir::Kernel& kernel = *context.declarations.kernel(execute.kernel.text);
  const ir::Range& range = execute.over ? *execute.over : kernel.range;
  Lines arguments;
  for (std::size_t index = 0; index < execute.arguments.size(); ++index) {
    arguments.push_back(
        argument_code(execute.arguments[index], kernel.facts->parameters[index], context));
  }
  return render("execute", {{"kernel", kernel_name(kernel, context)},
                            {"range", extents_code(range.extents, range.dimensions, context)},
                            {"group", extents_code(kernel.group, range.dimensions, context)},
                            {"arguments", ir::join(arguments, ", ")}});
}

}  // namespace defg::codegen
