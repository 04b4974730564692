#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/kernel/syntax_tree.hpp"
#include "ir/kernel_facts.hpp"

namespace defg::check {

/// Translates one file's types into DEFG's, and knows the layout of each of its structs.
class KernelTypes {
 public:
  explicit KernelTypes(const SyntaxTree& tree);

  /// Empty for a type that a DEFG variable cannot have.
  std::optional<ir::Type> translate(CXType type) const;

  /// Each after those it contains.
  const std::vector<ir::StructLayout>& structs() const { return structs_; }

 private:
  void add_struct(CXType type, const std::string& name_if_anonymous);
  ir::StructLayout::Field describe_field(CXCursor field, const std::string& owner);
  std::optional<std::size_t> index_of(CXType type) const;

  const SyntaxTree& tree_;
  std::vector<ir::StructLayout> structs_;
  std::vector<CXCursor> declarations_;  ///< Of `structs_`, in the same order.
};

}  // namespace defg::check
