// The tree's XML form. docs/xml.md describes it.
#pragma once

#include <string>
#include <string_view>

#include "ir/program.hpp"

namespace defg::ir {

constexpr int xml_format_version = 1;

std::string to_xml(const Program& program);

/// Reads the program as it was written. What the checker and the optimizer added is left out, so
/// they must run again. Throws `Failure`, naming `path` and the line.
Program from_xml(std::string_view xml, const std::string& path);

}  // namespace defg::ir
