#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/access.hpp"
#include "ir/term.hpp"

namespace defg::ir {

struct Statement;
using Block = std::vector<Statement>;

/// Elements of a buffer that lie side by side.
struct ElementRange {
  VariableId buffer;
  std::vector<Expr> bounds = {};  ///< From and up to; empty for the whole buffer.

  bool is_whole() const { return bounds.empty(); }
};

/// For a kernel or for host code.
struct Argument {
  /// A buffer, part of one, or a scalar that the callee gets the address of.
  struct Reference : ElementRange {};
  struct ByValue {
    Expr value;
    Type type;  ///< What the callee receives.
  };
  struct LocalMemory {
    Expr count;
  };
  struct Null {};

  std::variant<Null, Reference, ByValue, LocalMemory> passed;
  std::string name;  ///< As written; empty for `value( )` and `local( )`.
  Span at;
  Direction direction = Direction::Unstated;
  SliceMark mark = {};          ///< It counts only under `multi_exec`.
  bool is_mark_stated = false;  ///< On the argument itself.

  // What the callee really does with a reference.
  bool reads = false;
  bool writes = false;
  bool may_write = false;   ///< Only a kernel's fallback writes it.
  bool overwrites = false;  ///< It has no use for the old contents, even where it writes nothing.
  /// The launch works out which elements it needs, and nothing goes up before that.
  bool is_inferred = false;
  /// Set by the optimizer: the launch downloads each slice of it as soon as that is done.
  bool downloads = false;
  bool downloads_for_output = false;  ///< As `Transfer::is_for_output`.

  const Reference* reference() const { return std::get_if<Reference>(&passed); }
  bool refers_to(VariableId variable) const {
    return reference() != nullptr && reference()->buffer == variable;
  }
  bool is_marked_as_result() const {
    return direction == Direction::Out || direction == Direction::Discard;
  }
  /// A buffer may start afresh if its sizes have changed.
  bool may_resize() const {
    return is_marked_as_result() && !reads && reference() != nullptr && reference()->is_whole();
  }
};

struct Range {
  int dimensions = 1;
  std::vector<Expr> extents;  ///< One for each dimension, or one for all.
  Span at;
};

struct Execute {
  /// One of several kernels for the same arguments, as `rt::Form`.
  struct Form {
    KernelId kernel = {};
    Range range;
    std::vector<Expr> group = {};
    std::size_t local_bytes = 0;
    double cost = 1;
  };

  bool sliced = false;  ///< `multi_exec`
  std::string label;
  KernelId kernel;
  std::vector<Argument> arguments;
  Range range;
  bool has_own_range = false;  ///< `over`
  std::vector<Expr> group;     ///< As the extents of a range; empty if none was given.
  std::optional<Expr> align;
  /// An `execute` may run in slices on its device, so that its data fits or its transfers overlap.
  bool may_be_cut = false;
  /// One for each of `KernelUnit::runtime_macros`.
  std::vector<Expr> macro_values;
  /// For a formula: those that the runtime chooses among. The first is the one above.
  std::vector<Form> forms;

  void use(const Form& form) {
    kernel = form.kernel;
    range = form.range;
    group = form.group;
  }
  bool has_parts() const {
    return std::ranges::any_of(arguments, [](const Argument& argument) {
      return argument.reference() != nullptr && !argument.reference()->is_whole();
    });
  }
};

/// One formula, or several that are fused. `formula::write_kernels` leaves none in the plan.
struct Compute {
  struct Store {
    VariableId buffer;
    std::vector<Term> subscripts;
    Term value;
    /// Where it fails, the subscripts and the value are not computed.
    std::optional<Term> condition = {};
    std::optional<Reduction> combination = {};  ///< For `+=`, `min=` and `max=`.
  };

  /// The stores are made several times, each on the results of the last.
  struct Repetition {
    Term count;
    int most;                         ///< That `count` can be.
    std::vector<VariableId> sources;  ///< For each store, the buffer whose loads see its results.
  };

  /// Every combination of these is computed. Each may use the indexes before it.
  std::vector<IndexRange> loops = {};
  /// None is made until all values have been read.
  std::vector<Store> stores = {};
  std::optional<Repetition> repetition = {};
  /// Its reductions run over the results of chunks. Those are few, and still in a cache.
  bool joins_chunks = false;
  // The host's part.
  Block before;
  Block after;

  /// Those of its loops and stores.
  std::vector<Term> terms() const;
};

/// Of a C++ function.
struct Call {
  std::string function;
  Span function_at;
  std::vector<Argument> arguments;
};

struct Code {
  std::vector<Argument> arguments;
  std::string text;
  Span text_at;
};

/// `target` is a scalar, an element, or a component or field of one.
struct Set {
  Expr target;
  Expr value;
};

/// Gives every element one value, or each its own.
struct Fill {
  VariableId buffer;
  std::vector<Expr> values;
};

/// Makes a variable as it was before its first use.
struct Reset {
  VariableId variable;
};

struct Swap {
  VariableId first;
  VariableId second;
};

/// Where a copy or a scan is made. The optimizer chooses.
enum class Placement {
  HostIfCurrent,    ///< Where the source is current; if both, on the host.
  DeviceIfCurrent,  ///< The same; if both, on the device.
  Device,
};

struct Copy {
  ElementRange source;
  ElementRange destination;
  Placement placement = Placement::HostIfCurrent;
};

struct Reduce {
  Operation operation;
  VariableId source;
  VariableId target;
};

struct Scan {
  Operation operation;
  VariableId source;
  VariableId destination;
  bool exclusive = false;
  bool reverse = false;
  Placement placement = Placement::HostIfCurrent;
};

/// `result` becomes a sum of products.
struct Blas {
  struct Matrix {
    VariableId buffer;  ///< A factor may be sparse, and the result may be a scalar.
    Span at;
    std::vector<Expr> view = {};    ///< Sizes that stand in for the buffer's own.
    std::vector<Expr> bounds = {};  ///< Of a block: from and up to, for each size.
    bool transposed = false;        ///< A vector is a column unless it is.
  };
  struct Term {
    bool negated = false;
    std::vector<Expr> numbers = {};
    std::vector<Matrix> matrices = {};
  };

  Matrix result;
  std::vector<Term> terms = {};
  bool coarse = false;
};

/// From a formula: `result` becomes a product, summed over the indexes that it lacks.
struct Contraction {
  struct Index {
    std::string name;
    Expr extent;
  };
  /// Elements of a buffer. They lie at `offset`, plus each index times its step.
  struct Tensor {
    struct Axis {
      std::size_t index;
      Expr step;
    };

    VariableId buffer;
    Expr offset;
    std::vector<Axis> axes = {};  ///< The fastest first.
  };

  std::vector<Index> indexes;
  Tensor result;  ///< Its buffer is no factor's.
  bool covers_result = false;
  std::vector<Expr> numbers = {};
  std::vector<Tensor> factors = {};
};

struct Sequence {
  CounterId counter;
  std::vector<Expr> bounds;  ///< The count; or from, to and an optional step.
  bool runs_at_least_once = false;
  Block on_entry;  ///< Transfers hoisted out of the body, made only if it runs at all.
  Block body;
};

/// The condition is tested after each pass, and for `while` before the first one too.
struct Loop {
  Expr condition;
  bool tests_first = false;
  Block on_entry;  ///< As for `Sequence`.
  Block body;
};

struct If {
  Expr condition;
  Block then_body;
  Block else_body;
};

struct Escape {
  EscapeKind kind = EscapeKind::When;
  std::optional<Expr> operand = {};  ///< The condition, or the seconds.
};

/// Ends the run, which then gives its outputs.
struct Exit {
  Expr status;
};

struct Require {
  Expr condition;
  Expr message;  ///< Evaluated only if the condition fails.
};

struct Print {
  std::vector<Expr> items;
  bool is_warning = false;        ///< `warn`
  std::optional<Expr> path = {};  ///< Of a log, in place of standard output.
};

/// Replaces a buffer, or all of a sparse one's parts, with a file's contents, and its `free_sizes`
/// with the file's.
struct Read {
  Expr path;
  VariableId buffer;
};

/// Starts to write a buffer as it is now.
struct Write {
  VariableId buffer;
  Expr path;
};

enum class Side { Host, Device };
constexpr auto spellings(Side) {
  return std::array{"host", "device"};
}

/// From the optimizer: makes a buffer, or a scalar that a kernel wrote, current on one side.
struct Transfer {
  enum class When {
    Always,   ///< That side is certain to be stale.
    IfStale,  ///< It depends on the run, and the runtime's record settles it.
    Forced,   ///< `-O0`: stale or not.
  };

  VariableId variable;
  Side to = Side::Device;
  When when = When::Always;
  std::string reason;
  /// Kernels take the buffer in parts, so each launch brings its own.
  bool in_slices = false;
  bool is_left_to_launch = false;  ///< An `execute` uploads only what it needs.
  /// Only giving the outputs needs it, and a command may leave an output out.
  bool is_for_output = false;
};
constexpr auto spellings(Transfer::When) {
  return std::array{"always", "if-stale", "forced"};
}

/// From the optimizer: why the next statement needs no transfer of a variable.
struct Remark {
  VariableId variable;
  std::string text;
};

struct Statement {
  using Node = std::variant<Execute, Call, Code, Set, Fill, Reset, Swap, Copy, Reduce, Scan, Blas,
                            Contraction, Sequence, Loop, If, Escape, Exit, Require, Print, Read,
                            Write, Transfer, Remark, Compute>;

  /// For a transfer or a remark, that of the statement it serves.
  Site at;
  Node node;
  // Set by `list_accesses`. Both leave out the statements inside this one.
  std::vector<Access> accesses = {};  ///< In the order in which they happen.
  bool reads_clock = false;
  /// The text of the formula that it serves, if any. All that formula's statements share it.
  std::shared_ptr<const std::string> formula = {};

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
  template <class Kind>
  Kind* as() {
    return std::get_if<Kind>(&node);
  }
};

}  // namespace defg::ir
