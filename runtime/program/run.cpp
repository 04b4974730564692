#include "defg/internal/run.hpp"

#include <fmt/core.h>

#include <system_error>

#include "base/memory_limit.hpp"
#include "base/site.hpp"
#include "defg/internal/statements.hpp"
#include "device/session.hpp"
#include "program/print.hpp"

namespace defg::rt {
namespace {

std::string current_failure() {
  try {
    throw;
  } catch (const cl::Error& error) {
    return describe(error);
  } catch (const std::bad_alloc&) {
    return "out of host memory" + memory_limit_note();
  } catch (const std::system_error& error) {
    // This is all that `std::thread` says of a stack that it cannot have.
    return error.code() == std::errc::resource_unavailable_try_again && is_near_memory_limit()
               ? "out of host memory for a thread" + memory_limit_note()
               : error.what();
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

bool is_handling_device_failure() {
  try {
    throw;
  } catch (const cl::Error&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

Run::Run(ProgramInfo program, const Options& options)
    : program_(std::move(program)),
      session_(std::make_unique<Session>(program_, Settings::from_environment().with(options))),
      ranks_(session_->ranks()),
      recorder_(session_->recorder()) {}

Run::~Run() = default;

bool Run::is_first_rank() const {
  return ranks_ == nullptr || ranks_->is_first();
}

void Run::meet_ranks() {
  if (ranks_ == nullptr) return;
  at(program_.devices_line);
  session_->meet_ranks();
  leave_printing_to_first(*ranks_);
  at(0);
}

void Run::report_to_first_rank() {
  if (program_.ranks == nullptr) return;
  if (ranks_ != nullptr) gather_warnings();
  Recorder::gather(session_->recorder(), *program_.ranks);
}

void Run::start_building(const ProgramInfo& specialization) {
  session_->start_building(specialization);
}

void Run::start() {
  escaped_ = 0;
  has_escaped_on_interrupt_ = false;
  exit_status_ = 0;
  session_->start();
}

void Run::record_site(const char* text) {
  recorder_->enter(site_, text);
  if (recorder_->is_full()) recorder_ = nullptr;
}

std::string Run::take_profile() {
  if (session_->recorder() == nullptr)
    fail("there is no profile, since the program's options ask for none");
  session_->prepare_queues(true);
  recorder_ = session_->recorder();
  return recorder_->take_profile();
}

void Run::warn_once(const std::string& subject, const std::string& text) {
  const std::string location = location_of(site_, program_.file);
  std::string key = location + subject;
  if (has_warned_of(key)) return;
  std::string message = location + ": warning: " + text;
  for (const std::string& note : call_notes(site_, program_.file)) message += "\n" + note;
  warnings_.emplace_back(std::move(key), message);
  warn({message});
}

bool Run::has_warned_of(const std::string& key) const {
  return std::ranges::count(warnings_, key, &Warning::first) > 0;
}

void Run::gather_warnings() {
  for (const std::vector<Warning>& others : ranks_->all_gather(warnings_)) {
    for (const Warning& warning : others) {
      if (!has_warned_of(warning.first)) warn({warnings_.emplace_back(warning).second});
    }
  }
}

void Run::exit(Int status) {
  if (status < 0 || status > 255)
    fail(fmt::format("an exit status must be 0 to 255, not {}", status.value));
  exit_status_ = to<int>(status);
}

bool Run::is_on_cpu() {
  return session_->limits().is_cpu;
}

std::int64_t Run::max_group() {
  return to<std::int64_t>(session_->limits().group_items);
}

std::int64_t Run::compute_units() {
  return to<std::int64_t>(session_->limits().compute_units);
}

std::int64_t Run::local_memory() {
  return to<std::int64_t>(session_->limits().local_memory);
}

double Run::working_seconds() {
  const double seconds = session_->seconds();
  const double working = seconds - session_->building_seconds();
  // One rank's build keeps the others waiting too.
  return ranks_ != nullptr ? ranks_->min(working) : working;
}

bool Run::escape_on_interrupt() {
  session_->throttle();
  const bool is_interrupted = session_->is_interrupted();
  has_escaped_on_interrupt_ = ranks_ != nullptr ? ranks_->any(is_interrupted) : is_interrupted;
  return escape_if(has_escaped_on_interrupt_, 3);
}

void Run::interrupt() noexcept {
  session_->interrupt();
}

void Run::flush() {
  session_->flush();
}

double Run::seconds() {
  if (ranks_ == nullptr) return session_->seconds();
  finish();
  double seconds = session_->seconds();
  ranks_->broadcast(seconds);
  return seconds;
}

void Run::finish() {
  flush_printed();
  session_->finish();
  if (ranks_ != nullptr) ranks_->barrier();
}

bool Run::recover() {
  return session_->recover() && !is_handling_device_failure();
}

std::string Run::describe_failure(const char* addition) const {
  const Site site = site_of_failure(site_);
  const std::string where = site.line > 0 ? location_of(site, program_.file) : program_.name;
  std::string message = rt::describe_failure(where) + addition;
  for (const std::string& note : call_notes(site, program_.file)) message += "\n" + note;
  return message;
}

std::string describe_failure(const std::string& where) {
  return fmt::format("{}: error: {}", where, current_failure());
}

}  // namespace defg::rt
