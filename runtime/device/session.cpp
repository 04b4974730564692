#include "device/session.hpp"

#include <algorithm>
#include <cstdio>
#include <set>
#include <tuple>

#include "base/background.hpp"
#include "base/memory_limit.hpp"
#include "base/site.hpp"
#include "defg/error.hpp"
#include "defg/internal/numbers.hpp"
#include "device/crash_report.hpp"
#include "device/discovery.hpp"
#include "device/shared_context.hpp"

namespace defg::rt {
namespace {

bool has(const ProgramInfo& program, KernelSource::Kind kind) {
  return std::ranges::count(program.sources, kind, &KernelSource::kind) > 0;
}

/// A device that could not be queried may be the very one that was meant.
std::vector<std::size_t> choose_among(const InstalledDevices& installed,
                                      const std::vector<std::string>& choices,
                                      const ProgramInfo& program) {
  if (installed.problem.empty()) return choose_devices(installed.infos, choices);
  const std::string note = "an OpenCL device is left out, as " + installed.problem;
  try {
    std::vector<std::size_t> chosen = choose_devices(installed.infos, choices);
    std::fprintf(stderr, "%s: warning: %s\n",
                 location_of({program.devices_line}, program.file).c_str(), note.c_str());
    return chosen;
  } catch (const Error& error) {
    fail(note + ", and " + error.what());
  }
}

DeviceLimits limits_of(const std::vector<DeviceInfo>& devices,
                       const std::vector<std::size_t>& chosen) {
  DeviceLimits limits;
  for (const std::size_t index : chosen) {
    const DeviceInfo& device = devices[index];
    limits.narrow_to({device.most_group_items, device.compute_units, device.local_memory});
  }
  return limits;
}

}  // namespace

void DeviceLimits::narrow_to(const DeviceLimits& other) {
  group_items = std::min(group_items, other.group_items);
  compute_units = std::min(compute_units, other.compute_units);
  local_memory = std::min(local_memory, other.local_memory);
  is_cpu = is_cpu && other.is_cpu;
}

Session::Session(const ProgramInfo& program, Settings settings)
    : settings_(std::move(settings)), ranks_(program.shares_data ? program.ranks : nullptr) {
  if (ranks_ != nullptr && settings_.verify) fail("DEFG_VERIFY works only on one rank");
  settings_.is_timed = program.is_timed;
  if (settings_.profile || !settings_.trace.empty() || settings_.profiled_statements > 0)
    recorder_ = std::make_unique<Recorder>(program.file, settings_, program.ranks);
  if (has(program, KernelSource::Kind::Whole) || has(program, KernelSource::Kind::Sliced) ||
      program.uses_blas || program.asks_about_devices || settings_.queue != nullptr) {
    if (program.ranks != nullptr && program.ranks->count() > 1)
      name_rank_in_crash_reports(program.ranks->rank());
    begin_driver_use();
    callers_queue_ = cl::CommandQueue(settings_.queue, true);
    fault_handlers_.emplace();
    devices_ = std::make_unique<Devices>(Devices{settings_, recorder()});
    if (!program.defers_builds) devices_->sources = program.sources;
    devices_->first_set_up = in_background([this, &program] { set_up(program); });
  }
}

Session::~Session() {
  if (!has_devices()) return;
  if (is_driver_forked()) {
    // The threads that these would wait for, and the report, are the parent's.
    std::ignore = devices_.release();
    std::ignore = recorder_.release();
  } else if (errands().try_to_abandon()) {
    drain();
    std::ignore = devices_.release();
  } else {
    devices_->first_set_up.wait();  // It uses `devices_`.
  }
}

void Session::set_up(const ProgramInfo& program) {
  const bool has_queue = settings_.queue != nullptr;
  InstalledDevices installed =
      has_queue ? call_driver([&] { return device_of(callers_queue_); }) : discover_devices();
  std::vector<std::size_t> indexes{0};
  if (!has_queue) {
    const auto& choices = settings_.devices.empty() ? program.devices : settings_.devices;
    indexes = choose_among(installed, choices, program);
    if (program.ranks != nullptr && program.ranks->count() > 1) {
      // A device that came late would rehearse on rows that this rank lacks.
      if (!settings_.waits_for_devices)
        indexes =
            fastest_model(installed.infos, indexes, choices == std::vector<std::string>{"any"});
      const auto [rank, ranks] = program.ranks->on_machine();
      indexes = share_devices(installed.infos, indexes, rank, ranks);
    }
  }
  limits_ = limits_of(installed.infos, indexes);
  if (!has(program, KernelSource::Kind::Sliced) && !program.uses_blas) indexes.resize(1);
  const DeviceInfo& fastest = installed.infos[std::ranges::max(
      indexes, {}, [&](std::size_t index) { return nominal_speed(installed.infos[index]); })];
  // Tuning is for all the devices, and near a memory limit a build may harm any that runs beside
  // it.
  const bool all_lead = settings_.waits_for_devices || settings_.tune || has_memory_limit();
  std::vector<Chosen>& all = devices_->chosen;
  for (const std::size_t index : indexes) {
    const DeviceInfo& info = installed.infos[index];
    all.push_back({installed.handles[index], info, all_lead || is_same_model(info, fastest)});
    if (recorder_) recorder_->add_device(info.name);
  }
  limits_.is_cpu =
      std::ranges::find_if(all, &Chosen::is_leader)->info.kind == DeviceInfo::Kind::Cpu;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index == 0 || all[index].is_leader) devices_->set_up(index);
  }
}

void Session::meet_ranks() {
  struct Facts {
    DeviceLimits limits;
    double speed = 0;
    double units = 0;
    std::size_t models = 0;
    double stated_speed = 0;
  } own{.stated_speed = settings_.rank_speed};
  if (has_devices()) {
    std::set<std::string> models;
    for (const Chosen& each : chosen()) {
      // PoCL counts only the cores that are left to this rank.
      const double share = each.info.is_pocl() ? 1 : 1 / real(each.info.sharing_ranks);
      own.speed += nominal_speed(each.info) * share;
      own.units += real(each.info.compute_units) * share;
      models.insert(each.info.name + each.info.driver);
    }
    own.limits = limits_;
    for (const std::string& model : models) own.models += std::hash<std::string>()(model);
  }
  const std::vector<Facts> all = ranks_->all_gather(own);
  const bool is_any_stated = std::ranges::max(all, {}, &Facts::stated_speed).stated_speed > 0;
  has_uniform_ranks_ = std::ranges::count(all, own.models, &Facts::models) == std::ssize(all);
  std::vector<double> weights;
  for (const Facts& each : all) {
    limits_.narrow_to(each.limits);
    // Devices of one model may still report different clocks.
    const double guess = has_uniform_ranks_ ? each.units : each.speed;
    const double weight = is_any_stated ? each.stated_speed : guess;
    weights.push_back(weight > 0 ? weight : 1);
  }
  ranks_->set_weights(std::move(weights));
}

void Session::Devices::set_up(std::size_t index) {
  Chosen& own = chosen[index];
  own.device = call_driver(
      [&] { return std::make_unique<Device>(index, own.handle, own.info, settings, recorder); });
  own.start_building(sources);
}

void Session::Chosen::start_building(std::span<const KernelSource* const> sources) const {
  using Target = KernelSource::Target;
  const Target foreign = info.kind == DeviceInfo::Kind::Cpu ? Target::Gpu : Target::Cpu;
  for (const KernelSource* source : sources) {
    if (source->has_macros || source->target == foreign ||
        (source->kind == KernelSource::Kind::Whole && device->index() > 0) ||
        (source->kind == KernelSource::Kind::Sliced && !is_leader))
      continue;
    device->builds().start_building({source});
  }
}

const std::vector<Session::Chosen>& Session::chosen() const {
  if (in_use_.empty()) {
    // Setting up may lose the driver, and in a forked child it may never end.
    if (!is_driver_forked()) devices_->first_set_up.wait();
    require_driver();
    devices_->first_set_up.get();
  }
  return devices_->chosen;
}

void Session::use_first_devices() {
  if (!has_devices()) return;
  if (!in_use_.empty()) return require_driver();
  for (const Chosen& each : chosen()) {
    if (each.device) in_use_.push_back(each.device.get());
  }
}

Device& Session::device(std::size_t index) {
  use_first_devices();
  const auto found = std::ranges::find(in_use_, index, &Device::index);
  if (found != in_use_.end()) return **found;
  const Chosen& late = chosen().at(index);
  if (late.errand.valid()) {
    late.errand.get();
  } else {
    devices_->set_up(index);
  }
  return *in_use_.emplace_back(late.device.get());
}

std::shared_future<cl::Program> Session::build_in_background(std::size_t index,
                                                             const SourceVariant& variant) {
  Devices* const all = devices_.get();
  Chosen& late = all->chosen.at(index);
  if (!late.errand.valid() && !late.device) {
    late.errand = errands().start([all, index] {
      all->set_up(index);
      all->chosen[index].device->builds().wait();
    });
  }
  return errands().start([&late, errand = late.errand, variant] {
    if (errand.valid()) errand.get();
    return late.device->builds().build(variant);
  });
}

double Session::age() const {
  return std::chrono::duration<double>(Clock::now() - birth_).count();
}

bool Session::try_to_spend(double seconds) {
  // Half of the tenth that a slow device may cost, since the costs are guesses.
  constexpr double share = 0.05;
  if (spent_seconds_ + seconds > share * age()) return false;
  spent_seconds_ += seconds;
  return true;
}

bool Session::has_zero_copy_device() {
  use_first_devices();
  return std::ranges::any_of(in_use_, &Device::is_zero_copy);
}

std::size_t Session::first_leader() const {
  std::size_t index = 0;
  while (!is_leader(index)) ++index;
  return index;
}

const DeviceLimits& Session::limits() const {
  if (!has_devices() || chosen().empty())
    fail("internal error: the program did not say that it asks about devices");
  return limits_;
}

void Session::start_building(const ProgramInfo& program) {
  use_first_devices();
  for (const Device* device : in_use_) chosen()[device->index()].start_building(program.sources);
}

void Session::start() {
  const auto is_cpu = [](const Chosen& each) { return each.info.kind == DeviceInfo::Kind::Cpu; };
  if (has_devices() && std::ranges::any_of(chosen(), is_cpu)) fault_handlers_.emplace();
  // The host waits too, since that queue may be filling an array that the host will read.
  if (settings_.queue != nullptr) device().finish(callers_queue_);
  start_ = Clock::now();
  birth_ += start_ - std::exchange(stop_, std::nullopt).value_or(start_);
  is_interrupted_ = false;
}

void Session::stop() {
  // Between runs the application may exit or fork, from any thread.
  if (has_devices() && !is_driver_forked()) errands().wait();
  fault_handlers_.reset();
  stop_ = Clock::now();
}

void Session::flush() {
  for (Device* const device : in_use_) device->queue().flush();
  deferred_checks_.run();
}

void Session::throttle() {
  for (Device* const device : in_use_) device->throttle();
}

void Session::limit_backlog() {
  for (Device* const device : in_use_) device->limit_backlog();
}

void Session::prepare_queues(bool is_recorded) {
  // Another thread may be rehearsing on the rest.
  for (Device* const device : in_use_) {
    if (chosen()[device->index()].is_leader) device->prepare_queues(is_recorded);
  }
}

std::vector<cl::Event> Session::fences() const {
  std::vector<cl::Event> fences;
  for (Device* const device : in_use_) fences.push_back(device->last_fence());
  return fences;
}

void Session::finish() {
  use_first_devices();
  for (Device* const device : in_use_) {
    device->builds().wait();
    device->settle();
  }
  deferred_checks_.run();
}

void Session::drain() noexcept {
  for (Device* const device : in_use_) device->drain();
}

bool Session::recover() noexcept {  // NOLINT(bugprone-exception-escape): as for Device::recover
  if (has_devices() && is_driver_forked()) return false;
  bool is_sound = deferred_checks_.all_pass();
  for (Device* const device : in_use_) is_sound &= device->recover();
  return is_sound;
}

double Session::building_seconds() const {
  // Devices build at the same time.
  double longest = 0;
  for (Device* const device : in_use_) longest = std::max(longest, device->building_seconds());
  return longest;
}

double Session::seconds() {
  finish();
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

}  // namespace defg::rt
