#include "device/build_log.hpp"

#include <fmt/core.h>

#include <iomanip>
#include <sstream>

namespace defg::rt {
namespace {

constexpr std::string_view unnamed = "<kernel>";

std::string origin_of(long wanted, const std::string& source) {
  std::string file(unnamed);
  long number = 1;
  std::istringstream lines(source);
  std::string line;
  for (long passed = 1; passed < wanted && std::getline(lines, line); ++passed) {
    ++number;
    std::string directive;
    if (line.starts_with("#line "))
      std::istringstream(line) >> directive >> number >> std::quoted(file);
  }
  return fmt::format("{}:{}", file, number);
}

}  // namespace

std::string with_true_lines(const std::string& log, const std::string& source) {
  std::string mended;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(unnamed)) {
      char* rest = nullptr;
      const long number =
          std::strtol(line.c_str() + std::min(unnamed.size() + 1, line.size()), &rest, 10);
      if (number > 0) line = origin_of(number, source) + rest;
    }
    mended += (mended.empty() ? "" : "\n") + line;
  }
  return mended;
}

}  // namespace defg::rt
