#include "command/flags.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "defg/error.hpp"
#include "defg/internal/array_file.hpp"

namespace defg::rt {
namespace {

std::string type_label(const Flag& flag) {
  if (flag.kind != Flag::Kind::Scalar) return "FILE";
  return flag.type ? flag.type->name() : "text";
}

std::string help_of(const Flag& flag) {
  std::string help = flag.help;
  if (help.empty() && flag.kind != Flag::Kind::Scalar) {
    help = fmt::format("{} of {}", flag.kind == Flag::Kind::Input ? "Input" : "Output",
                       flag.type->name());
  }
  if (flag.fallback == nullptr) return help;
  return fmt::format("{}{}(default: {})", help, help.empty() ? "" : " ", flag.fallback);
}

/// Empty if `value` will do.
std::string problem_with(const Flag& flag, const std::string& value) {
  try {
    if (flag.kind == Flag::Kind::Output) check_array_format(value, *flag.type, flag.rank);
    if (flag.kind == Flag::Kind::Scalar && flag.type) {
      parse_element(*flag.type, value, HostMemory(flag.type->size()).data());
    }
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

void check_outputs_differ(const std::vector<Flag>& flags, const FlagValues& values) {
  std::map<std::filesystem::path, std::string> owners;
  for (const Flag& flag : flags) {
    if (flag.kind != Flag::Kind::Output) continue;
    std::error_code reported_when_written;
    const auto path = std::filesystem::weakly_canonical(
        std::filesystem::absolute(values.at(flag.name)), reported_when_written);
    const auto [owner, is_new] = owners.emplace(path, flag.name);
    if (!is_new && !path.empty())
      throw CLI::ValidationError(flag.name, "names the same file as " + owner->second);
  }
}

}  // namespace

std::variant<FlagValues, ExitStatus> parse_flags(int argc, char** argv, const ProgramInfo& info,
                                                 const std::vector<Flag>& flags) {
  CLI::App app("", info.name);
  FlagValues values;
  for (const Flag& flag : flags) {
    app.add_option_function<std::string>(
           flag.name, [&](const std::string& value) { values[flag.name] = value; }, help_of(flag))
        ->type_name(type_label(flag))
        ->required(flag.fallback == nullptr)
        ->check([&](const std::string& value) { return problem_with(flag, value); });
  }
  try {
    app.parse(argc, argv);
    check_outputs_differ(flags, values);
    return values;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return success;
  } catch (const CLI::ParseError& error) {
    // A misspelt flag also leaves a required one missing, but it is the cause.
    const std::vector<std::string> unknown = app.remaining();
    fmt::print(stderr, "{0}: error: {1}\nTry '{0} --help'.\n", info.name,
               unknown.empty() ? error.what() : "unexpected argument '" + unknown.front() + "'");
    return wrong_usage;
  }
}

}  // namespace defg::rt
