#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "base/errands.hpp"
#include "cluster/ranks.hpp"
#include "device/deferred_checks.hpp"
#include "device/device.hpp"
#include "device/fault_handlers.hpp"

namespace defg::rt {

/// What every chosen device of every rank offers.
struct DeviceLimits {
  void narrow_to(const DeviceLimits& other);

  std::size_t group_items = SIZE_MAX;
  std::size_t compute_units = SIZE_MAX;
  std::size_t local_memory = SIZE_MAX;
  bool is_cpu = true;  ///< Of those that a `multi_exec` waits for.
};

/// The devices of one program. They are set up in the background; what needs one waits for that,
/// and is where a failure to set up is reported. Only the first device and the leaders are set up
/// at the start. The others are left alone until something asks for them.
class Session {
 public:
  Session(const ProgramInfo& program, Settings settings);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// A program that neither runs anything on one nor asks about them has none, and needs no OpenCL.
  bool has_devices() const { return devices_ != nullptr; }
  /// The one that `execute` uses is number 0.
  Device& device(std::size_t index = 0);
  std::size_t device_count() const { return chosen().size(); }
  const DeviceInfo& info(std::size_t index) const { return chosen().at(index).info; }
  /// Whether a `multi_exec` waits for the device, and so has it from the first statement.
  bool is_leader(std::size_t index) const { return chosen().at(index).is_leader; }
  std::size_t first_leader() const;
  bool has_zero_copy_device();
  /// Counts the chosen devices that the program does not use, too.
  const DeviceLimits& limits() const;
  const Settings& settings() const { return settings_; }
  /// Null unless a profile or a trace is wanted.
  Recorder* recorder() const { return recorder_.get(); }
  DeferredChecks& deferred_checks() { return deferred_checks_; }

  /// Null unless several ranks make each run together.
  Ranks* ranks() const { return ranks_; }
  /// Collective: agrees on the limits, and on each rank's weight.
  void meet_ranks();
  /// Whether all have devices of one model and driver, and so find the same in every kernel.
  bool has_uniform_ranks() const { return has_uniform_ranks_; }

  void start_building(const ProgramInfo& program);
  Errands& errands() { return devices_->errands; }
  /// Sets the device up too, if need be. Once there is a program, `device` does not wait.
  std::shared_future<cl::Program> build_in_background(std::size_t index,
                                                      const SourceVariant& variant);
  /// The seconds that all the runs have taken so far.
  double age() const;
  /// Whether so many more seconds can go on devices that may not help. If so, they count as spent.
  bool try_to_spend(double seconds);

  /// Begins another run, after what the caller's queue holds. The first begins with the session.
  void start();
  /// Waits for the errands, and gives the application its signal handlers back until the next run.
  /// The devices must be idle.
  void stop();
  void interrupt() noexcept { is_interrupted_ = true; }
  bool is_interrupted() const { return is_interrupted_; }

  void flush();
  void throttle();
  void limit_backlog();
  /// That of the leaders, for a profile that has paused or is about to go on.
  void prepare_queues(bool is_recorded);
  /// The `last_fence` of each device in use.
  std::vector<cl::Event> fences() const;
  void finish();
  /// Waits for the devices, whatever state a failure has left them in.
  void drain() noexcept;
  /// Drains, and makes the devices ready for another run. False if a command may have failed.
  bool recover() noexcept;  // NOLINT(bugprone-exception-escape): as for Device::recover
  /// Since the run began, once the devices have nothing left to do.
  double seconds();
  double building_seconds() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Chosen {
    /// Those that the device is sure to need.
    void start_building(std::span<const KernelSource* const> sources) const;

    cl::Device handle;
    DeviceInfo info;
    bool is_leader;
    std::unique_ptr<Device> device = {};
    /// Null unless an errand makes `device`.
    std::shared_future<void> errand = {};
  };
  /// All that a thread in the background may use, so that it can be left to them.
  struct Devices {
    void set_up(std::size_t index);

    Settings settings;
    Recorder* recorder;
    std::vector<const KernelSource*> sources = {};
    std::vector<Chosen> chosen = {};
    Errands errands = {};
    std::shared_future<void> first_set_up = {};
  };

  void set_up(const ProgramInfo& program);
  /// Waits for the first set-up.
  const std::vector<Chosen>& chosen() const;
  void use_first_devices();

  Clock::time_point start_ = Clock::now();
  /// When the session began, as if its runs had followed each other without a pause.
  Clock::time_point birth_ = start_;
  std::optional<Clock::time_point> stop_;
  double spent_seconds_ = 0;
  Settings settings_;
  Ranks* ranks_;
  bool has_uniform_ranks_ = true;
  cl::CommandQueue callers_queue_;  ///< Null unless the settings name one.
  std::optional<FaultHandlers> fault_handlers_;
  /// Before the devices, so that it reports when they have stopped.
  std::unique_ptr<Recorder> recorder_;
  DeviceLimits limits_;  ///< Valid once the devices are ready.
  std::unique_ptr<Devices> devices_;
  /// None before the first use, so that the host does not wait for the set-up.
  std::vector<Device*> in_use_;
  DeferredChecks deferred_checks_;
  std::atomic<bool> is_interrupted_ = false;
};

}  // namespace defg::rt
