#include "defg/internal/library.hpp"

#include <cstring>
#include <exception>
#include <utility>

#include "defg/error.hpp"
#include "device/session.hpp"
#include "library/residents.hpp"

namespace defg {
namespace rt {
namespace {

bool try_to_end(Call& failed_call) {
  try {
    failed_call.end(false);
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

/// What is kept for one of the program's types.
struct Library::Instance {
  Residents residents;
  std::shared_ptr<void> body;  ///< The scalars, buffers and kernels.
};

Library::Library(const ProgramInfo& info, const Options& options) : run_(info, options) {
  try {
    run_.finish();
    // This adds little to the set-up, but would add much to whichever run did it.
    if (Session& session = run_.session(); session.has_devices())
      session.device().copier().pin_chunks();
  } catch (...) {
    run_.at(info.devices_line);
    throw Error(run_.describe_failure());
  }
  run_.session().stop();
}

Library::~Library() = default;

HostMemory Library::allocate(std::size_t count, std::size_t element_size) {
  // This checks the size, and costs nothing until the memory is touched.
  HostMemory ordinary;
  ordinary.resize(count, element_size);
  Session& session = run_.session();
  if (!session.has_devices() || session.device().info().shares_host_memory) return ordinary;
  std::optional<HostMemory> pinned = session.device().pinned().allocate(ordinary.size());
  if (!pinned) return ordinary;
  std::memset(pinned->data(), 0, pinned->size());
  return std::move(*pinned);
}

std::string Library::profile() {
  if (run_.session().has_devices()) require_driver();
  if (is_running_) fail("'profile' was called on a Program that is running");
  return run_.take_profile();
}

void Library::perform(std::size_t index,
                      const std::function<void(Call&, std::shared_ptr<void>&)>& statements) {
  if (run_.session().has_devices()) require_driver();
  if (is_running_) fail("'run' was called on a Program that is already running");
  while (instances_.size() <= index) instances_.push_back(std::make_unique<Instance>());
  Instance& instance = *instances_[index];
  is_running_ = true;
  Call call(run_, instance.residents);
  try {
    if (const Recorder* const recorder = run_.session().recorder(); recorder && recorder->is_full())
      run_.session().prepare_queues(false);
    run_.start();
    statements(call, instance.body);
    run_.finish();
    call.end(true);
  } catch (...) {
    const std::string message = run_.describe_failure(recover(call));
    end_run();
    std::throw_with_nested(Error(message));
  }
  end_run();
}

void Library::end_run() {
  run_.at(0);
  run_.session().stop();
  is_running_ = false;
}

const char* Library::recover(Call& call) {
  if (run_.recover() && try_to_end(call)) return "";
  // After a device's failure, no record of what it holds can be trusted.
  bool has_lost = false;
  for (const std::unique_ptr<Instance>& instance : instances_) {
    instance->body.reset();
    has_lost |= instance->residents.forget_variables();
  }
  return has_lost ? "; the resident values that the program writes start afresh" : "";
}

}  // namespace rt

ProgramBase::ProgramBase(const rt::ProgramInfo& info, const Options& options)
    : library_(std::make_unique<rt::Library>(info, options)) {}

ProgramBase::ProgramBase(ProgramBase&&) noexcept = default;
ProgramBase& ProgramBase::operator=(ProgramBase&&) noexcept = default;
ProgramBase::~ProgramBase() = default;

rt::Library& ProgramBase::library() {
  if (!library_) throw Error("this Program has been moved from");
  return *library_;
}

void ProgramBase::interrupt() noexcept {
  if (library_) library_->run().interrupt();
}

std::string ProgramBase::profile() {
  return library().profile();
}

rt::HostMemory ProgramBase::allocate_bytes(std::size_t count, std::size_t element_size) {
  return library().allocate(count, element_size);
}

}  // namespace defg
