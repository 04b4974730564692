#include "device/kernel_builds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/background.hpp"
#include "base/memory_limit.hpp"
#include "defg/internal/cache.hpp"
#include "defg/internal/environment.hpp"
#include "defg/internal/numbers.hpp"
#include "device/build_log.hpp"
#include "device/build_notices.hpp"
#include "device/device.hpp"

namespace defg::rt {
namespace {

constexpr std::string_view binary_namespace = "binaries";

}  // namespace

std::string SourceVariant::text() const {
  std::string values = axis ? fmt::format("#define DEFG_AXIS {}\n", *axis) : "";
  for (const auto& [name, literal] : macros)
    values += fmt::format("#define DEFG_VALUE_OF_{} {}\n", name, literal);
  return values + source->text();
}

std::string SourceVariant::values_text() const {
  std::string values;
  for (const auto& [name, literal] : macros)
    values += fmt::format("{} {} = {}", values.empty() ? " with" : ",", name, literal);
  return values;
}

void KernelBuilds::start_building(const SourceVariant& variant) {
  std::list<Build>& builds = builds_[variant.source];
  if (const auto found = std::ranges::find(builds, variant, &Build::variant); found != builds.end())
    return builds.splice(builds.begin(), builds, found);
  if (builds.size() == most_variants) builds.pop_back();

  const auto work = [this, variant] {
    const StatusItem notice(build_notice(variant.source->path));
    return build(variant);
  };
  // Oclgrind's compiler cannot run beside anything else in its context.
  const bool is_simulated = device_.info().platform == "Oclgrind";
  // If PoCL's runs out of memory it keeps its locks, for which nothing else may be waiting.
  const bool builds_now = device_.info().is_pocl() && has_memory_limit();
  builds.push_front({variant, is_simulated || builds_now ? std::async(std::launch::deferred, work)
                                                         : in_background(work)});
  if (builds_now) builds.front().program.wait();
}

cl::Program KernelBuilds::get(const SourceVariant& variant) {
  require_driver();
  start_building(variant);
  std::list<Build>& builds = builds_.at(variant.source);
  try {
    return builds.front().program.get();
  } catch (...) {
    builds.pop_front();
    throw;
  }
}

void KernelBuilds::wait() const {
  for (const auto& [source, builds] : builds_) {
    for (const Build& each : builds) each.program.wait();
  }
}

std::string KernelBuilds::options_for(const SourceVariant& variant) const {
  // Without -w, drivers print their count of warnings on the program's own standard error.
  std::string options = std::string("-w ") + variant.source->options;
  // PoCL miscounts the users of a binary that two of its devices run at once, and aborts.
  if (device_.index() > 0 && device_.info().is_pocl())
    options += fmt::format(" -DDEFG_DEVICE_{}", device_.index());
  return options;
}

std::string KernelBuilds::cache_key(const SourceVariant& variant) const {
  const DeviceInfo& info = device_.info();
  return fmt::format("{}\n{}\n{}\n{} {}\n{}", info.platform, info.name, info.driver,
                     options_for(variant), variable("POCL_EXTRA_BUILD_FLAGS"), variant.text());
}

cl::Program KernelBuilds::build(const SourceVariant& variant) const {
  // NVIDIA's driver has a cache that is as fast, and other drivers have not been measured.
  return call_driver([&] {
    return device_.info().is_pocl() ? build_through_cache(variant) : build_from_text(variant);
  });
}

void KernelBuilds::compile(const cl::Program& program, const SourceVariant& variant) const {
  // The driver must be known to be lost before `program` is released.
  call_driver([&] { program.build({device_.handle()}, options_for(variant).c_str()); });
}

cl::Program KernelBuilds::build_from_text(const SourceVariant& variant) const {
  const std::string text = variant.text();
  constexpr int most_attempts = 8;
  for (int attempt = 1;; ++attempt) {
    cl::Program program(device_.context(), text);
    try {
      compile(program, variant);
      return program;
    } catch (const cl::Error& error) {
      std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_.handle());
      // PoCL 5 fails with no diagnostic when another process replaces the same file in its cache.
      const bool lost_race = device_.info().is_pocl() && error.err() == CL_BUILD_PROGRAM_FAILURE &&
                             log.find("error") == log.npos && log.find("Error") == log.npos;
      if (lost_race && attempt < most_attempts) continue;
      log.erase(log.find_last_not_of(" \n") + 1);
      fail(fmt::format("'{}' does not build on {}{}: {}\n{}", variant.source->path,
                       device_.info().name, variant.values_text(), describe(error),
                       with_true_lines(log, text)));
    }
  }
}

cl::Program KernelBuilds::build_through_cache(const SourceVariant& variant) const {
  const std::string key = cache_key(variant);
  const std::optional<std::string> cached = read_cache(binary_namespace, key);
  try {
    if (cached) {
      cl::Program program(device_.context(), {device_.handle()},
                          {{cached->begin(), cached->end()}});
      compile(program, variant);
      return program;
    }
  } catch (const cl::Error&) {
    // The text will do.
  }
  cl::Program program = build_from_text(variant);
  // To make a binary, PoCL compiles a general form of every kernel, used or not. That takes far
  // longer than a run with empty caches, so it is done only where the user expects to wait.
  if (!device_.settings().tune) return program;
  try {
    const std::vector<unsigned char> binary =
        call_driver([&] { return program.getInfo<CL_PROGRAM_BINARIES>(); }).at(0);
    write_cache(binary_namespace, key, std::string(binary.begin(), binary.end()));
  } catch (const cl::Error&) {
    // The next process builds it again.
  }
  return program;
}

}  // namespace defg::rt
