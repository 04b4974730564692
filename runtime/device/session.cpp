#include "device/session.hpp"

#include <algorithm>

#include "device/discovery.hpp"

namespace defg::rt {
namespace {

bool has(const ProgramInfo& program, KernelSource::Kind kind) {
  return std::ranges::count(program.sources, kind, &KernelSource::kind) > 0;
}

}  // namespace

Session::Session(const ProgramInfo& program) {
  if (!has(program, KernelSource::Kind::Whole) && !has(program, KernelSource::Kind::Sliced)) return;
  devices_ = std::async(std::launch::async, [this, &program] { return set_up(program); });
}

Session::Devices Session::set_up(const ProgramInfo& program) const {
  const InstalledDevices installed = discover_devices();
  std::vector<std::size_t> chosen = choose_devices(
      installed.infos, settings_.devices.empty() ? program.devices : settings_.devices);
  if (!has(program, KernelSource::Kind::Sliced)) chosen.resize(1);
  Devices devices;
  for (const std::size_t index : chosen) {
    Device& device = *devices.emplace_back(std::make_unique<Device>(
        devices.size(), installed.handles[index], installed.infos[index], settings_));
    for (const KernelSource* source : program.sources) {
      if (device.index() == 0 || source->kind != KernelSource::Kind::Whole)
        device.start_building(*source);
    }
  }
  return devices;
}

const Session::Devices& Session::devices() {
  has_used_devices_ = true;
  return devices_.get();
}

void Session::flush() {
  // Until then there is nothing to flush, and the host must not wait for the set-up.
  if (!has_used_devices_) return;
  for (const std::unique_ptr<Device>& device : devices()) device->queue().flush();
}

void Session::finish() {
  if (!devices_.valid()) return;
  for (const std::unique_ptr<Device>& device : devices_.get()) {
    device->wait_for_builds();
    device->finish();
  }
}

double Session::seconds() {
  finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace defg::rt
