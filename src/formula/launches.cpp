#include "formula/launches.hpp"

#include <fmt/core.h>

#include "formula/helpers.hpp"
#include "formula/remarks.hpp"
#include "support/join.hpp"

namespace defg::formula {

namespace {

KernelBody print_body(const ir::Compute& compute, const Schedule& schedule, Printer& printer) {
  printer.reduction_lanes = schedule.reduction_lanes;
  printer.jam = schedule.jam;
  printer.batch = schedule.batch;
  printer.shares_any_reduction = compute.joins_chunks;
  if (compute.repetition) return print_steps_body(schedule, *compute.repetition, printer);
  if (schedule.reduction_tile) return print_tiled_body(schedule, printer);
  if (schedule.own_totals != Schedule::Totals::Global) return print_scatter_body(schedule, printer);
  return print_plain_body(schedule, printer);
}

ir::Execute::Form form_of(const KernelBody& body, const Schedule& schedule, std::size_t local_bytes,
                          const Span& at) {
  ir::Execute::Form form{.range = {static_cast<int>(body.extents.size()), {}, at},
                         .local_bytes = local_bytes,
                         .cost = schedule.cost};
  std::ranges::transform(body.extents, std::back_inserter(form.range.extents), ir::to_host);
  std::ranges::transform(body.group, std::back_inserter(form.group), ir::host_integer);
  if (!body.group.empty()) form.group.resize(body.extents.size(), ir::host_integer(1));
  return form;
}

ir::SliceMark merge_by(ir::Reduction reduction, const Span& at) {
  using ir::Operation;
  return {.kind = ir::MarkKind::Merge,
          .at = at,
          .operation = reduction == ir::Reduction::Sum   ? Operation::Sum
                       : reduction == ir::Reduction::Min ? Operation::Min
                                                         : Operation::Max};
}

}  // namespace

void LaunchWriter::write(const ir::Compute& compute, Output& out) {
  using ir::KernelTarget;
  const std::vector<KernelTarget> targets = optimizes_
                                                ? std::vector{KernelTarget::Gpu, KernelTarget::Cpu}
                                                : std::vector{KernelTarget::Any};
  const ir::VariableId result = compute.stores.back().buffer;
  Signature signature(compute, plan_);
  std::vector<Written> kernels;
  ir::Execute execute{.sliced = true};
  for (const KernelTarget target : targets) {
    for (std::size_t rank = 0; const Schedule& schedule : schedules_for(compute, target, out)) {
      Printer printer(signature, plan_);
      const KernelBody body = print_body(compute, schedule, printer);
      execute.forms.push_back(form_of(body, schedule, printer.local_bytes(), out.at));
      if (optimizes_) out.remark(result, describe(schedule, target, rank, printer.local_bytes()));
      kernels.push_back({target, rank++, execute.forms.back().range.dimensions, printer.text()});
    }
  }
  out.remark(result, intensity_of(compute, plan_));

  // Only now does the signature have the parameters of all the forms.
  ++kernels_on_line_[out.at.line];
  for (std::size_t index = 0; index < kernels.size(); ++index)
    execute.forms[index].kernel = add_kernel(compute, kernels[index], signature, out);
  execute.arguments = arguments_for(compute, signature, out.at);
  execute.use(execute.forms.front());
  if (!optimizes_) execute.forms.clear();
  out.add(std::move(execute));

  std::int64_t own = 0;
  for (const Term::Fault& fault : signature.faults()) {
    const ir::Expr code{ir::Expr::Scalar{fault_.value()}, plan_.variables[*fault_].type, out.at};
    out.add(ir::Require{ir::host_operation(ir::Op::NotEqual, code, ir::host_integer(++own)),
                        ir::host_message(fault.message)});
    out.block.back().at = fault.at;
  }
}

ir::KernelId LaunchWriter::add_kernel(const ir::Compute& compute, const Written& kernel,
                                      const Signature& signature, const Output& out) {
  const int number = kernels_on_line_[out.at.line];
  const std::string name =
      fmt::format("line_{}{}{}{}", out.at.line, number > 1 ? fmt::format("_{}", number) : "",
                  kernel.target == ir::KernelTarget::Cpu ? "_on_cpu" : "",
                  kernel.rank > 0 ? fmt::format("_form_{}", kernel.rank + 1) : "");
  std::set<std::string> files;
  bool has_doubles = false;
  ir::for_each_term(compute.terms(), [&](const Term& term) {
    has_doubles |= term.type().base == ir::Type::Base::Double;
    if (const auto* call = term.as<Term::Call>(); call != nullptr && call->function)
      files.insert(call->function->source);
  });
  Source& source = sources_[{kernel.target, kernel.rank, kernel.dimensions, files, has_doubles}];
  source.kernels += fmt::format("// {}\nkernel void compute_{}(\n    {}) {{\n{}}}\n\n", *out.text,
                                name, signature.parameters_text(), kernel.statements);
  return source.ids.emplace_back(plan_.kernels.add({{{}, name, out.at}, "compute_" + name, {}}));
}

std::vector<ir::Argument> LaunchWriter::arguments_for(const ir::Compute& compute,
                                                      const Signature& signature, const Span& at) {
  std::vector<ir::Argument> arguments;
  const auto add_reference = [&](ir::VariableId id) -> ir::Argument& {
    return arguments.emplace_back(
        ir::Argument{ir::Argument::Reference{{id}}, plan_.variables[id].name, at});
  };
  for (const Signature::Buffer& buffer : signature.buffers()) {
    ir::Argument& argument = add_reference(buffer.id);
    argument.mark = {ir::MarkKind::Inferred, at};
    argument.reads = buffer.is_read;
    argument.writes = buffer.is_written;
    if (!buffer.is_written) continue;
    const Store& store = *std::ranges::find(compute.stores, buffer.id, &Store::buffer);
    if (store.combination) argument.mark = merge_by(*store.combination, at);
    argument.overwrites = !buffer.is_read && covers_buffer(compute, store, plan_);
    if (argument.overwrites) argument.direction = ir::Direction::Discard;
  }
  for (const auto& [term, name] : signature.values()) {
    const auto& uniform = *term.as<Term::Uniform>();
    arguments.push_back({ir::Argument::ByValue{uniform.value, term.type()}, uniform.text, at});
  }
  if (signature.faults().empty()) return arguments;
  if (!fault_) {
    const ir::Type code{ir::Type::Base::UInt};
    fault_ = plan_.variables.add({{{}, "formula.fault", at}, code});
    plan_.variables[*fault_].device_type = code;
  }
  ir::Argument& fault = add_reference(*fault_);
  fault.mark = merge_by(ir::Reduction::Max, at);
  fault.reads = fault.writes = true;
  return arguments;
}

std::vector<WrittenUnit> LaunchWriter::units() const {
  std::vector<WrittenUnit> units;
  for (const auto& [key, source] : sources_) {
    const auto& [target, rank, dimensions, files, has_doubles] = key;
    const std::string text =
        fmt::format("{}#line 1 \"<formulas>\"\n{}{}",
                    join(files, "", [](const std::string& file) { return file + "\n"; }),
                    helpers_for(source.kernels), source.kernels);
    units.push_back({{.path = "<formulas>",
                      .source = text,
                      .target = target,
                      .is_built_on_demand = rank > 0 && target == ir::KernelTarget::Cpu},
                     source.ids});
  }
  return units;
}

}  // namespace defg::formula
