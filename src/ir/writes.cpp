#include "ir/writes.hpp"

#include "ir/walk.hpp"

namespace defg::ir {

std::vector<std::string> variables_written_by(const Statement& statement) {
  if (const auto* set = statement.as<Set>()) return {set->target.text};
  if (const auto* swap = statement.as<Swap>()) return {swap->first.text, swap->second.text};
  if (const auto* copy = statement.as<Copy>()) return {copy->destination.buffer.text};
  const auto* execute = statement.as<Execute>();
  const auto* arguments = execute != nullptr ? &execute->arguments : host_arguments_of(statement);
  std::vector<std::string> names;
  if (arguments == nullptr) return names;
  for (const Argument& argument : *arguments) {
    if (argument.writes) names.push_back(argument.expr.text);
  }
  return names;
}

std::map<std::string, Location> first_writes(const Block& block) {
  std::map<std::string, Location> writes;
  for_each_statement(block, [&](const Statement& statement) {
    for (const std::string& name : variables_written_by(statement)) {
      writes.emplace(name, statement.at);
    }
  });
  return writes;
}

}  // namespace defg::ir
