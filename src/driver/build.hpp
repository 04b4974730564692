// `defgc build` and `defgc run`: from a plan to an executable.
#pragma once

#include <string>
#include <vector>

#include "driver/pipeline.hpp"

namespace defg::driver {

struct BuildRequest {
  TranslateOptions translation;
  std::vector<std::string> host_sources;
};

/// Throws `ir::Failure` if the C++ compiler fails, and then leaves `executable` as it was.
void build_executable(const ir::Program& plan, const BuildRequest& request,
                      const std::string& executable);

/// The path of an executable in the cache, built only if something that goes into it has changed.
std::string cached_executable(const ir::Program& plan, const BuildRequest& request);

}  // namespace defg::driver
