#pragma once

#include <string>

namespace defg::rt {

/// NVIDIA's compiler ignores `#line`, and says `<kernel>:14:` for the 14th line of `source`. This
/// puts in the file and line that the marks give.
std::string with_true_lines(const std::string& log, const std::string& source);

}  // namespace defg::rt
