// `reduce` and `scan`.
#include <fmt/core.h>

#include <cctype>
#include <map>

#include "codegen/expressions.hpp"
#include "codegen/parts.hpp"
#include "ir/text.hpp"
#include "ir/walk.hpp"

namespace defg::codegen {
namespace {

const ir::Type& element_type(const ir::Name& buffer, const Context& context) {
  return context.declarations.buffer(buffer.text)->type;
}

std::string fold_name(const ir::Name& operation, const ir::Name& source, Context& context) {
  return context.own_names(
      fmt::format("{}_of_{}", operation.text, element_type(source, context).name()));
}

}  // namespace

std::string operation_code(const std::string& operation) {
  return fmt::format("rt::Operation::{}{}", static_cast<char>(std::toupper(operation[0])),
                     operation.substr(1));
}

std::vector<Fields> folds_of(Context& context) {
  std::map<std::string, Fields> by_name;
  const auto add = [&](const ir::Name& operation, const ir::Name& source) -> Fields& {
    const std::string name = fold_name(operation, source, context);
    const Fields fields{{"name", name},
                        {"source", context.own_names(name + "_source")},
                        {"type", context.type_name(element_type(source, context))},
                        {"operation", operation_code(operation.text)}};
    return by_name.emplace(name, fields).first->second;
  };
  ir::for_each_statement(context.plan.body, [&](const ir::Statement& statement) {
    if (const auto* reduce = statement.as<ir::Reduce>()) add(reduce->operation, reduce->source);
    if (const auto* scan = statement.as<ir::Scan>())
      add(scan->operation, scan->source).emplace("scans", true);
  });
  std::vector<Fields> folds;
  folds.reserve(by_name.size());
  for (const auto& [name, fields] : by_name) folds.push_back(fields);
  return folds;
}

std::string reduce_code(const ir::Reduce& reduce, Context& context) {
  const ir::Type& element = element_type(reduce.source, context);
  const ir::Variable& target = *context.declarations.variable(reduce.target.text);
  const bool is_real = element.is_real() || reduce.operation.text == "norm";
  return assignment_code(
      target, render("reduce", {{"type", context.type_name(target.type)},
                                {"fold", fold_name(reduce.operation, reduce.source, context)},
                                {"kind", is_real                 ? "real"
                                         : element.is_unsigned() ? "unsigned"
                                                                 : "signed"},
                                {"source", cpp_name(reduce.source.text)}}));
}

std::string scan_code(const ir::Scan& scan, Context& context) {
  Lines options;
  if (scan.exclusive) options.emplace_back(".exclusive = true");
  if (scan.reverse) options.emplace_back(".reverse = true");
  if (scan.on_device || scan.prefers_device) {
    options.emplace_back(scan.on_device ? ".place = rt::on_device"
                                        : ".place = rt::device_if_current");
  }
  return render("scan", {{"fold", fold_name(scan.operation, scan.source, context)},
                         {"source", cpp_name(scan.source.text)},
                         {"destination", cpp_name(scan.destination.text)},
                         {"options", ir::join(options, ", ")}});
}

}  // namespace defg::codegen
