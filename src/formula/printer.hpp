// Prints terms as OpenCL C. Its parts are the files printer*.cpp.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formula/schedule.hpp"
#include "formula/signature.hpp"

namespace defg::formula {

/// A term that several others need is computed once in each block, and named.
class Printer {
 public:
  /// While it is in force, each term that uses the index is a vector: for the index's value, and
  /// those that follow.
  struct Lanes {
    Term index;
    int width;
  };
  /// Work-items of one group that share a reduction.
  struct Team {
    Term member;
    Term size;
  };

  /// An array that takes a scatter's values in place of its buffer.
  struct OwnTotals {
    std::string array;
    bool is_shared;  ///< Among a work-group.
  };

  /// A local array that stands for part of a buffer.
  struct Tile {
    std::string array;
    Term origin;  ///< Where the buffer's first element would be.
    std::vector<int> pitches;
  };

  Printer(Signature& signature, ir::Plan& plan) : signature_(signature), plan_(plan) {}

  std::string text() const { return declarations_ + text_; }
  std::size_t local_bytes() const { return local_bytes_; }
  void line(const std::string& text);
  void barrier() { line("barrier(CLK_LOCAL_MEM_FENCE);"); }
  /// These return the array's name.
  std::string declare_local(const std::string& name, const ir::Type& type, int count);
  std::string declare_private(const std::string& name, const ir::Type& type, int count);
  /// Prints `head { … }`, and forgets what was computed inside.
  void block(const std::string& head, const std::function<void()>& body);
  void branch(const Term& condition, const std::function<void()>& then,
              const std::function<void()>& otherwise = {});
  void loop(const ir::IndexRange& range, const Term& step, const std::function<void()>& body,
            int unrolling = 1);
  /// Calls `pass(index)` for a loop that computes these values. Cheap passes go in batches.
  void overlapped_loop(const ir::IndexRange& range, const Term& step,
                       const std::vector<Term>& values,
                       const std::function<void(const Term&)>& pass);
  void define(const Term& index, const Term& value);
  /// A variable with no value yet.
  Term declare(const std::string& name, const ir::Type& type);
  void assign(const Term& local, const Term& value);
  /// Computes all the values, and then assigns them.
  void assign_all(const std::vector<Term>& locals, const std::vector<Term>& values);
  /// An element of an array that the kernel declares.
  Term cell_of(const std::string& array, const Term& index, const ir::Type& type);
  ir::Plan& plan() const { return plan_; }
  Term new_index(const std::string& name) { return ir::new_index(name, plan_); }

  /// Computes the reductions that the values always need. A team shares the outermost.
  void compute(const std::vector<Term>& values, const std::optional<Team>& team = {});
  /// Prints `body(size)`, with a copy for a team that is a whole group. Its long loops gain by a
  /// constant step, since their loads then differ only by an offset.
  void for_team_size(const Term& size, const std::function<void(const Term&)>& body);
  /// Computes all the values, and then stores them.
  void store(const std::vector<Store>& stores);

  std::optional<OwnTotals> own_totals;
  std::map<ir::VariableId, Tile> tiles;
  std::optional<Lanes> lanes;
  int reduction_lanes = 1;
  int jam = 1;
  int batch = 1;
  bool shares_any_reduction = false;  ///< Or a team shares only those along memory.
  std::optional<WorkGroup> group;     ///< While all its work-items take the same path.

 private:
  struct Code {
    static constexpr int primary = 13;

    std::string text;
    int precedence = primary;

    std::string at_least(int least) const { return precedence < least ? "(" + text + ")" : text; }
  };
  struct Arm {
    std::string statements;
    Code value;
  };
  /// A reduction that is under way.
  struct Total {
    ir::Reduction reduction;
    Term value;  ///< What each pass adds.
    Term first;  ///< Of its index.
    Term result;
    std::optional<Term> best = {};  ///< The value at `result`, for one that gives an index.
  };

  bool varies(const Term& term) const { return lanes && term.uses(lanes->index); }
  bool is_known(const Term& term) const {
    return std::ranges::any_of(scopes_, [&](const auto& scope) { return scope.contains(term); });
  }
  std::string type_text(const Term& term) const;
  /// Notes which terms are needed more than once.
  void prepare(const std::vector<Term>& roots);
  Code print(const Term& term);
  /// As a vector if `user` is one.
  Code print_for(const Term& user, const Term& term);
  Code spread(const Term& term);
  Code bind(const Term& term, const Code& code);
  /// Computes it now, and returns what stands for it.
  Term settle(const Term& term);
  Term declare(const std::string& name, const Term& like, const Term& initial);
  Arm print_arm(const Term& user, const Term& term);

  Code print_node(const Term& term);
  Code print_operator(const Term& term);
  Code print_choice(const Term& term);
  Code print_varying_choice(const Term& term);
  Code print_call(const Term& term);
  Code print_conversion(const Term& term);
  Code print_by_lane(const Term& term);
  std::string arguments_of(const Term& term);

  // In printer_memory.cpp.
  Code print_load(const Term& term);
  const std::string& array_of(ir::VariableId buffer) const;
  /// For the first lane.
  Code print_place(ir::VariableId buffer, const std::vector<Term>& subscripts);
  void write(const Store& store);
  void combine(const Store& store);

  // In printer_reductions.cpp.
  void reduce_all(const std::vector<Term>& roots, const std::optional<Team>& sharing = {});
  /// They have the same bounds, and share one loop.
  void reduce(const std::vector<Term>& reductions, const std::optional<Team>& sharing = {});
  Total start_total(ir::Reduction reduction, const Term& value, const Term& first,
                    const Term& like);
  static std::vector<Term> values_in(const std::vector<Total>& totals);
  /// One pass of the loop, for this value of its index.
  void update(const std::vector<Total>& totals, const Term& index);
  bool try_to_jam(const std::vector<Total>& totals, const ir::IndexRange& range);
  void accumulate(const std::vector<Total>& totals, const ir::IndexRange& range, const Term& step);
  void accumulate_in_blocks(const std::vector<Total>& totals, const ir::IndexRange& range,
                            const Term& step);
  void accumulate_in_lanes(const std::vector<Total>& totals, const ir::IndexRange& range);

  // In printer_teams.cpp.
  /// Gives each member the totals of the whole team, whose members took turns along the range.
  void combine_team(const std::vector<Total>& totals, const ir::IndexRange& range,
                    const Team& sharing);

  // In printer_staging.cpp.
  bool try_to_stage(const std::vector<Total>& totals, const ir::IndexRange& range);
  /// For many minima or maxima of floats: numbers that become NaN if any of their values is.
  std::vector<Term> declare_nan_probes(const std::vector<Total>& totals);
  /// One pass that takes a third of the comparisons, but is wrong once a probe is NaN.
  void update_ignoring_nans(const std::vector<Total>& totals, const std::vector<Term>& probes);

  Signature& signature_;
  ir::Plan& plan_;
  std::string declarations_;
  std::size_t local_bytes_ = 0;
  std::string text_;
  std::vector<std::unordered_map<Term, Code>> scopes_{1};
  std::unordered_set<Term> shared_;
};

/// A name or a call that the kernel's text provides.
inline Term local_term(const std::string& text, const ir::Type& type = ir::integer_type) {
  return {Term::Local{text}, type};
}

}  // namespace defg::formula
