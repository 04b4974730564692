#include "formula/reductions.hpp"

#include "formula/intervals.hpp"
#include "formula/patterns.hpp"

namespace defg::formula {
namespace {

constexpr std::int64_t longest_unsplit = 1024;
constexpr std::int64_t terms_in_chunk = 4096;

struct Hoistable {
  Term reduction;
  Ranges used;
  Ranges unused;
  std::vector<Term> holders = {};  ///< The reductions around it, from the inside out.
};

/// The first `loops` of the ranges around the term are the formula's own.
std::optional<Hoistable> find_hoistable(const Term& term, Ranges around, std::size_t loops,
                                        bool is_hoisted = false) {
  if (term.as<Term::Reduce>() == nullptr) {
    for (const Term& reduction : outer_reductions({term})) {
      if (auto found = find_hoistable(reduction, around, loops)) return found;
    }
    return std::nullopt;
  }
  Hoistable found{term};
  bool uses_reduction_index = false;
  for (std::size_t depth = 0; depth < around.size(); ++depth) {
    const bool is_used = term.uses(around[depth].index);
    (is_used ? found.used : found.unused).push_back(around[depth]);
    uses_reduction_index |= is_used && depth >= loops;
  }
  if (!is_hoisted && !found.unused.empty() && !uses_reduction_index) return found;
  if (!ir::range_of(term).is_uniform()) return std::nullopt;
  // One result of a whole table: its rows can be reduced side by side.
  const Term& body = term[3];
  if (around.empty() && body.as<Term::Reduce>() != nullptr && body.uses(term[0]) &&
      ir::range_of(body).is_uniform())
    return Hoistable{body, {ir::range_of(term)}, {}, {term}};
  around.push_back(ir::range_of(term));
  std::optional<Hoistable> inner = find_hoistable(body, around, loops);
  if (inner) inner->holders.push_back(term);
  return inner;
}

class Splitter {
 public:
  Splitter(ir::Compute compute, Output& out)
      : compute_(std::move(compute)),
        out_(out),
        name_(out.plan.variables[compute_.stores.front().buffer].name) {}

  void split() {
    std::vector<std::vector<Term>> groups;
    for (const Term& reduction :
         is_regular(compute_) ? outer_reductions(compute_.terms()) : std::vector<Term>()) {
      const ir::IndexRange range = ir::range_of(reduction);
      if (!range.is_uniform() ||
          ir::count_of(range).integer().value_or(INT64_MAX) <= longest_unsplit)
        continue;
      const auto same = std::ranges::find_if(groups, [&](const std::vector<Term>& group) {
        return group[0][1] == range.from && group[0][2] == range.to;
      });
      (same != groups.end() ? *same : groups.emplace_back()).push_back(reduction);
    }
    std::vector<Term> chunks;
    Term most_chunks = ir::integer_term(1);
    for (const std::vector<Term>& group : groups)
      most_chunks = ir::greatest(most_chunks, chunks.emplace_back(count_chunks(group)));
    if (most_chunks.integer() == 1) return out_.add(std::move(compute_));

    ir::Block in_chunks;
    Output stages(in_chunks, out_);
    ir::Substitution totals;
    for (std::size_t index = 0; index < groups.size(); ++index)
      add_first_stage(groups[index], chunks[index], stages, totals);
    ir::Compute last = compute_;
    last.joins_chunks = true;
    change_terms(last, [&](const Term& term) { return ir::substituted(term, totals); });
    stages.add(std::move(last));
    const bool is_certain = compute_.loops.empty() || most_chunks.integer();
    out_.remark(compute_.stores.front().buffer,
                is_certain ? "reduced in chunks, and then from their results"
                           : "reduced in chunks, if the sizes call for it");
    if (is_certain) return void(std::ranges::move(in_chunks, std::back_inserter(out_.block)));
    out_.add(
        ir::If{ir::host_operation(ir::Op::Greater, ir::to_host(most_chunks), ir::host_integer(1)),
               std::move(in_chunks),
               {out_.statement(std::move(compute_))}});
  }

 private:
  /// It does not depend on the devices, so neither does the rounding.
  Term count_chunks(const std::vector<Term>& group) {
    // Several work-items or lanes share a chunk that lies along memory.
    const bool is_shared = std::ranges::any_of(group, runs_along_memory);
    const std::int64_t wanted_results = is_shared                ? 1 << 12
                                        : compute_.loops.empty() ? 1 << 16
                                                                 : 1 << 17;
    const Term shortest = is_shared ? ir::integer_term(terms_in_chunk) : shortest_chunk(group);
    ir::Expr share = ir::host_integer(wanted_results);
    for (const ir::IndexRange& loop : compute_.loops)
      share =
          ir::host_operation(ir::Op::Divide, share,
                             ir::to_host(ir::greatest(ir::count_of(loop), ir::integer_term(1))));
    const Term length = ir::count_of(ir::range_of(group[0]));
    const Term most = ir::operation(ir::Op::Divide, {length + (shortest - 1), shortest});
    Term count = ir::least(ir::from_host(share, out_.plan), most);
    if (std::ranges::any_of(group, [&](const Term& each) { return runs_down_table(each); })) {
      // A device holds whole rows, so only bands of them can stream. Their results cost little.
      constexpr std::int64_t least_band = 256;
      constexpr std::int64_t most_bands = 64;
      const Term bands = ir::operation(ir::Op::Divide, {length, ir::integer_term(least_band)});
      count = ir::greatest(count, ir::least(bands, ir::integer_term(most_bands)));
    }
    return out_.hold(name_ + ".chunks", ir::to_host(ir::greatest(count, ir::integer_term(1))));
  }

  /// For one work-item. Passes that have long loops of their own need fewer companions.
  Term shortest_chunk(const std::vector<Term>& group) const {
    constexpr std::int64_t usual = 64;
    const Ranges ranges = all_ranges(compute_);
    Term longest_pass = ir::integer_term(terms_in_chunk / usual);
    for (const Term& reduction : group) {
      ir::for_each_term({reduction[3]}, [&](const Term& term) {
        if (term.as<Term::Reduce>() == nullptr || !term.uses(reduction[0])) return;
        longest_pass =
            ir::greatest(longest_pass, length_of(term[1], term[2], ranges).value_or(longest_pass));
      });
    }
    return ir::greatest(
        ir::operation(ir::Op::Divide, {ir::integer_term(terms_in_chunk), longest_pass}),
        ir::integer_term(1));
  }

  /// Whether each result has its own column of some buffer, whose last size the reduction walks.
  bool runs_down_table(const Term& reduction) const {
    return ir::any_term({reduction[3]}, [&](const Term& term) {
      if (term.as<Term::Load>() == nullptr) return false;
      const Term& row = term.operands().back();
      const auto picks_column = [&](const ir::IndexRange& loop) {
        return term.uses(loop.index) && !row.uses(loop.index);
      };
      return row.uses(reduction[0]) && !compute_.loops.empty() &&
             std::ranges::all_of(compute_.loops, picks_column);
    });
  }

  void add_first_stage(const std::vector<Term>& group, const Term& chunks, Output& out,
                       ir::Substitution& totals) {
    const ir::IndexRange whole = ir::range_of(group[0]);
    const Term length =
        out.hold(name_ + ".chunk",
                 ir::host_operation(ir::Intrinsic::CeilDiv,
                                    {ir::to_host(ir::count_of(whole)), ir::to_host(chunks)}));
    const ir::IndexRange chunk{ir::new_index("chunk", out.plan), ir::integer_term(0), chunks - 1};
    const Term from = whole.from + chunk.index * length;
    const Term to = ir::least(from + length - 1, whole.to);
    Ranges ranges = compute_.loops;
    ranges.push_back(chunk);
    Temporary parts = out.add_temporary(name_ + ".parts", group[0].type(), ranges);
    ir::Compute first{parts.loops};
    const auto part_of = [&](ir::Reduction kind, const Term& reduction) {
      const Term value = ir::reduced(kind, {{reduction[0], from, to}}, reduction[3]);
      if (!first.stores.empty())
        parts.buffer =
            out.add_buffer(name_ + ".parts", value.type(), out.plan.variables[parts.buffer].sizes);
      first.stores.push_back(parts.store(value));
      return parts.load(value.type());
    };
    for (const Term& reduction : group) {
      const ir::Reduction kind = reduction.as<Term::Reduce>()->reduction;
      const Term part = part_of(kind, reduction);
      if (!ir::gives_index(kind)) {
        totals.emplace(reduction, ir::reduced(kind, {chunk}, part));
        continue;
      }
      const Term best = part_of(
          kind == ir::Reduction::ArgMin ? ir::Reduction::Min : ir::Reduction::Max, reduction);
      totals.emplace(reduction,
                     ir::substituted(part, {{chunk.index, ir::reduced(kind, {chunk}, best)}}));
    }
    out.add(std::move(first));
  }

  ir::Compute compute_;
  Output& out_;
  std::string name_;
};

/// A reduction that `is_hoisted` may have a loop of at most one pass, which it does not use.
void hoist(ir::Compute compute, Output& out, bool is_hoisted) {
  const ir::VariableId target = compute.stores.front().buffer;
  const auto find = [&]() -> std::optional<Hoistable> {
    for (const Store& store : compute.stores) {
      if (auto found = find_hoistable(store.value, compute.loops, compute.loops.size(), is_hoisted))
        return found;
    }
    return std::nullopt;
  };
  for (std::optional<Hoistable> found; is_regular(compute) && (found = find());) {
    const Term& reduction = found->reduction;
    const Temporary results = out.add_temporary(out.plan.variables[target].name + ".inner",
                                                reduction.type(), found->used, found->unused);
    out.remark(target, "an inner reduction is computed first, by a kernel of its own");
    hoist({results.loops, {results.store(reduction)}}, out, true);
    // Only there, since it is not computed if a range around it is empty.
    ir::Substitution change{{reduction, results.load(reduction.type())}};
    for (const Term& holder : found->holders) change = {{holder, ir::substituted(holder, change)}};
    change_terms(compute, [&](const Term& term) { return ir::substituted(term, change); });
  }
  out.add(std::move(compute));
}

}  // namespace

void hoist_reductions(ir::Compute compute, Output& out) {
  const std::optional<ir::IndexRange> row = reduced_row_of(compute, out.plan);
  if (!row) return hoist(std::move(compute), out, false);
  // One kernel takes each row whole, unless a few long ones would leave the device idle.
  constexpr std::int64_t enough_rows = 512;
  Term rows = ir::integer_term(1);
  for (const ir::IndexRange& loop : compute.loops) {
    if (loop.index != row->index) rows = rows * ir::count_of(loop);
  }
  const Term length = ir::count_of(*row);
  if (rows.integer() >= enough_rows || length.integer().value_or(INT64_MAX) <= longest_unsplit)
    return out.add(std::move(compute));
  ir::Block hoisted;
  Output stages(hoisted, out);
  hoist(compute, stages, false);
  const ir::Expr suits_rows = ir::host_operation(
      ir::Op::Or,
      ir::host_operation(ir::Op::GreaterEqual, ir::to_host(rows), ir::host_integer(enough_rows)),
      ir::host_operation(ir::Op::LessEqual, ir::to_host(length),
                         ir::host_integer(longest_unsplit)));
  out.add(ir::If{suits_rows, {out.statement(std::move(compute))}, std::move(hoisted)});
}

void split_long_reductions(ir::Compute compute, Output& out) {
  if (reduced_row_of(compute, out.plan)) return out.add(std::move(compute));
  Splitter(std::move(compute), out).split();
}

}  // namespace defg::formula
