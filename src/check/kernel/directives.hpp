// As much of the preprocessor's view as DEFG needs, including the branches that clang skips.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace defg::check {

struct Directive {
  std::string name;       ///< `include`, `ifdef` and so on.
  std::string arguments;  ///< The rest of the line, without comments or the space around it.
  std::size_t begin = 0;  ///< The offset of its line.
  std::size_t end = 0;    ///< The offset of the line after it.
};

/// The text with spaces for its comments and line splices, so that offsets stay as they are.
std::string without_comments(std::string_view text);

std::vector<Directive> find_directives(std::string_view uncommented);

/// The identifiers in `uncommented`, in order.
std::vector<std::string> words_in(std::string_view uncommented);

}  // namespace defg::check
