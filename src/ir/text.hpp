// The tree as source text again, for messages and comments.
#pragma once

#include <string>

#include "ir/statement.hpp"

namespace defg::ir {

std::string to_text(const Expr& expr);
std::string to_text(const SliceMark& mark);
/// One line: the blocks inside the statement are left out.
std::string to_text(const Statement& statement);

/// `convert` applied to each item, with `separator` between the results.
template <class Items, class Convert>
std::string join(const Items& items, std::string_view separator, const Convert& convert) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += before;
    text += convert(item);
    before = separator;
  }
  return text;
}

template <class Items>
std::string join(const Items& items, std::string_view separator) {
  return join(items, separator, [](const auto& item) { return item; });
}

}  // namespace defg::ir
