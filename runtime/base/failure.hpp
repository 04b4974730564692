#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

#include "defg/error.hpp"

namespace defg::rt {

[[noreturn]] inline void fail(std::string_view path, std::string_view cause) {
  throw Error(fmt::format("{}: {}", path, cause));
}

[[noreturn]] inline void fail_to(std::string_view action, std::string_view path, int code = errno) {
  fail(path, fmt::format("cannot {}: {}", action, std::generic_category().message(code)));
}

/// A piece of a file, made short and printable for a message.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = "'";
  for (const char letter : text.substr(0, longest)) {
    const bool printable = letter >= ' ' && letter <= '~';
    shown += printable ? std::string(1, letter)
                       : fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace defg::rt
