#pragma once

#include <string>
#include <string_view>

#include "defg/types.hpp"

namespace defg::rt {

/// The shortest text that reads back as the same value; a vector's components joined by commas.
std::string format_element(ElementType type, const void* element);

/// Reads what `format_element` writes; one number sets all of a vector's components.
/// Throws `defg::Error` for text that is not a number or a value that does not fit.
void parse_element(ElementType type, std::string_view text, void* element);

}  // namespace defg::rt
