#include "defg/internal/run.hpp"

#include <fmt/core.h>

#include "device/session.hpp"

namespace defg::rt {
namespace {

std::string current_failure() {
  try {
    throw;
  } catch (const cl::Error& error) {
    return describe(error);
  } catch (const std::bad_alloc&) {
    return "out of host memory";
  } catch (const std::exception& error) {
    return error.what();
  } catch (const char* message) {
    return message;
  } catch (const std::string& message) {
    return message;
  } catch (...) {
    return "host code threw an exception that has no message";
  }
}

}  // namespace

Run::Run(const ProgramInfo& program)
    : program_(program), session_(std::make_unique<Session>(program)) {}

Run::~Run() = default;

void Run::flush() {
  session_->flush();
}

double Run::seconds() {
  return session_->seconds();
}

void Run::finish() {
  session_->finish();
}

std::string Run::describe_failure() const {
  return rt::describe_failure(line_ > 0 ? fmt::format("{}:{}", program_.file, line_)
                                        : program_.name);
}

std::string describe_failure(const std::string& where) {
  return fmt::format("{}: error: {}", where, current_failure());
}

}  // namespace defg::rt
