#pragma once

#include <future>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "defg/internal/run.hpp"
#include "device/opencl.hpp"

namespace defg::rt {

class Device;

/// A source, and a literal for each of its run-time macros.
struct SourceVariant {
  using Macros = std::vector<std::pair<std::string, std::string>>;

  const KernelSource* source;
  Macros macros = {};
  std::optional<unsigned> axis = {};  ///< The dimension that is sliced, if it is not the last.

  std::string text() const;
  /// For messages: nothing, or such as ` with K = 3, SCALE = 0.5f`.
  std::string values_text() const;
  bool operator==(const SourceVariant&) const = default;
};

/// How many variants of one source are kept. The one that was used longest ago goes first.
constexpr std::size_t most_variants = 64;

/// One device's builds, each in a thread of its own.
class KernelBuilds {
 public:
  explicit KernelBuilds(const Device& device) : device_(device) {}

  /// Does nothing if the build has begun.
  void start_building(const SourceVariant& variant);
  /// Waits for the build. If it failed, throws an error that shows its log; the next call tries
  /// again.
  cl::Program get(const SourceVariant& variant);
  void wait() const;
  /// Builds in the calling thread, which may be any, and keeps nothing.
  cl::Program build(const SourceVariant& variant) const;

  /// All that the code of `variant` on this device depends on.
  std::string cache_key(const SourceVariant& variant) const;

 private:
  struct Build {
    SourceVariant variant;
    std::shared_future<cl::Program> program;
  };

  std::string options_for(const SourceVariant& variant) const;
  void compile(const cl::Program& program, const SourceVariant& variant) const;
  cl::Program build_from_text(const SourceVariant& variant) const;
  cl::Program build_through_cache(const SourceVariant& variant) const;

  const Device& device_;
  std::map<const KernelSource*, std::list<Build>> builds_;  ///< The most recently used first.
};

}  // namespace defg::rt
