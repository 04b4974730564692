#include "device/session.hpp"

#include "device/discovery.hpp"

namespace defg::rt {

Session::Session(const ProgramInfo& program) {
  if (program.sources.empty()) return;
  devices_ = std::async(std::launch::async, [this, &program] { return set_up(program); });
}

Session::Devices Session::set_up(const ProgramInfo& program) const {
  const InstalledDevices installed = discover_devices();
  const std::size_t chosen =
      choose_devices(installed.infos,
                     settings_.devices.empty() ? program.devices : settings_.devices)
          .front();
  Devices devices;
  devices.push_back(
      std::make_unique<Device>(0, installed.handles[chosen], installed.infos[chosen], settings_));
  for (const KernelSource* source : program.sources) devices.front()->start_building(*source);
  return devices;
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
