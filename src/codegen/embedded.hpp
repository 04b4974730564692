// Text that the build puts into defgc.
#pragma once

#include <string_view>

namespace defg::codegen::embedded {

/// All the files of templates/, one after another.
extern const std::string_view templates;
/// The macros that generated code has in scope on this platform, separated by spaces.
extern const std::string_view macro_names;

}  // namespace defg::codegen::embedded
