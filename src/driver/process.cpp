#include "driver/process.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iomanip>
#include <sstream>

#include "ir/source_file.hpp"

namespace defg::driver {
namespace {

std::vector<char*> to_argv(const CommandLine& command) {
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

[[noreturn]] void fail_to_start(const std::string& program, int error) {
  throw ir::Failure(fmt::format("cannot run '{}': {}", program, std::strerror(error)));
}

}  // namespace

bool run_process(const CommandLine& command) {
  // Ctrl-C ends the child, which does not inherit a handler. We live on, to remove our files.
  const auto earlier_handler = std::signal(SIGINT, [](int) {});
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), nullptr, nullptr,
                                 to_argv(command).data(), environ);
  int status = 0;
  const bool has_ended = error == 0 && waitpid(child, &status, 0) == child;
  std::signal(SIGINT, earlier_handler);
  if (error != 0) fail_to_start(command.front(), error);
  return has_ended && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

void become(const std::string& executable, const CommandLine& arguments) {
  execv(executable.c_str(), to_argv(arguments).data());
  fail_to_start(executable, errno);
}

CommandLine split_words(const std::string& text) {
  CommandLine words;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

}  // namespace defg::driver
