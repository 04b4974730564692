// From the command line's file and options to a tree that is ready for checking.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "driver/pipeline.hpp"
#include "ir/diagnostics.hpp"

namespace defg::driver {

/// A mistake on the command line, as opposed to one in the program.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads source text or either XML form. Empty after syntax errors; throws `ir::Failure`.
std::optional<ir::Program> read_program(const std::string& path, ir::Diagnostics& diagnostics);

/// Applies `-D`. Throws `UsageError`.
void override_constants(ir::Program& program, const std::vector<std::string>& defines);

/// Where kernels and includes are sought: beside the program, then on `-I`.
std::vector<std::string> search_folders(const ir::Program& program,
                                        const TranslateOptions& options);

}  // namespace defg::driver
