#include "optimizer/slices.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "ir/text.hpp"
#include "ir/walk.hpp"
#include "ir/writes.hpp"

namespace defg::optimizer {
namespace {

using Kind = ir::SliceMark::Kind;

class SlicePlanner {
 public:
  explicit SlicePlanner(const ir::Program& program) : declarations_(program) {
    std::multimap<std::string, std::string> partners;
    std::vector<std::string> pending;
    ir::for_each_statement(program.body, [&](const ir::Statement& statement) {
      if (const auto* copy = statement.as<ir::Copy>()) {
        partners.emplace(copy->destination.buffer.text, copy->source.buffer.text);
      } else if (const auto* scan = statement.as<ir::Scan>()) {
        partners.emplace(scan->destination.text, scan->source.text);
      } else if (const auto* swap = statement.as<ir::Swap>()) {
        partners.emplace(swap->first.text, swap->second.text);
        partners.emplace(swap->second.text, swap->first.text);
      } else if (const auto* execute = statement.as<ir::Execute>()) {
        for (const ir::Argument& argument : execute->arguments) {
          const ir::SliceMark* const mark = declarations_.mark_of(argument);
          if (execute->sliced && mark != nullptr && mark->kind != Kind::Whole)
            pending.push_back(argument.expr.text);
        }
      }
    });
    // Contents that end up in a cut buffer must not go whole to one device on the way.
    while (!pending.empty()) {
      const auto [name, is_new] = cut_.insert(pending.back());
      pending.pop_back();
      const auto [first, last] = partners.equal_range(*name);
      for (auto partner = first; is_new && partner != last; ++partner)
        pending.push_back(partner->second);
    }
  }

  void visit(ir::Block& block) const {
    ir::Block planned;
    std::size_t after_execute = 0;  // 0 unless only transfers have followed a `multi_exec`.
    for (ir::Statement& statement : block) {
      for (ir::Block* inner : ir::blocks_of(statement)) visit(*inner);
      if (auto* transfer = statement.as<ir::Transfer>()) {
        if (transfer->to == ir::Side::Device)
          transfer->in_slices = cut_.contains(transfer->variable);
        if (transfer->to == ir::Side::Host && after_execute > 0)
          fuse(*transfer, *planned[after_execute - 1].as<ir::Execute>());
      } else if (const auto* execute = statement.as<ir::Execute>();
                 execute != nullptr && execute->sliced) {
        for (const ir::Argument& argument : execute->arguments) {
          if (!argument.by_reference) continue;
          planned.push_back(
              {statement.at, ir::Remark{argument.expr.text, describe(argument, *execute)}});
        }
        after_execute = planned.size() + 1;
      } else {
        after_execute = 0;
      }
      planned.push_back(std::move(statement));
    }
    block = std::move(planned);
  }

 private:
  bool is_cut(const ir::Argument& argument, const ir::Execute& execute) const {
    const ir::SliceMark* const mark = declarations_.mark_of(argument);
    return execute.sliced && mark != nullptr && mark->cuts();
  }

  void fuse(ir::Transfer& download, ir::Execute& execute) const {
    for (ir::Argument& argument : execute.arguments) {
      if (argument.expr.text != download.variable || !argument.writes || !is_cut(argument, execute))
        continue;
      argument.downloads = download.in_slices = true;
    }
  }

  std::string describe(const ir::Argument& argument, const ir::Execute& execute) const {
    if (ir::is_append_counter(argument, execute))
      return "each device counts its own items, and the counts are added";
    const ir::SliceMark* const mark = declarations_.mark_of(argument);
    switch (mark != nullptr ? mark->kind : Kind::Whole) {
      case Kind::Whole: return "every device gets what it lacks of the whole";
      case Kind::Split: return "cut by rows, which stay on their devices";
      case Kind::Halo:
        return fmt::format(
            "cut by rows, which stay on their devices; between devices only halos of {} move",
            ir::to_text(mark->operands[0]));
      case Kind::Part:
        return fmt::format("each device gets what it lacks of {}, which then stays there",
                           ir::to_text(*mark));
      case Kind::Merge:
        return fmt::format("each further device has a copy, and the host merges them by '{}'",
                           mark->merge_operation);
      case Kind::Append:
        return "each further device has a list of its own, and the host joins them";
    }
    return "";
  }

  ir::Declarations declarations_;
  std::set<std::string> cut_;
};

}  // namespace

void move_transfers_into_slices(ir::Program& program) {
  SlicePlanner(program).visit(program.body);
}

}  // namespace defg::optimizer
