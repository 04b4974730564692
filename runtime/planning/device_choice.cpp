#include "planning/device_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <tuple>

#include "base/sizes.hpp"

namespace defg::rt {
namespace {

using Kind = DeviceInfo::Kind;

std::vector<std::size_t> best_first(const std::vector<DeviceInfo>& devices) {
  // Vendors count compute units differently, so a card of its own beats a built-in GPU outright.
  const auto merit = [&](std::size_t index) {
    const DeviceInfo& device = devices[index];
    return std::tuple(-static_cast<int>(device.kind), !device.shares_host_memory,
                      device.compute_units * device.megahertz, device.memory);
  };
  std::vector<std::size_t> order(devices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, merit);
  return order;
}

bool is_kind(const std::string& choice) {
  return choice == "any" || choice == "all" || choice == "gpu" || choice == "cpu";
}

bool matches(const std::string& choice, std::size_t index, const std::vector<DeviceInfo>& devices,
             std::size_t best) {
  const DeviceInfo& device = devices[index];
  if (choice == "any") return index == best;
  if (choice == "all") return device.kind == Kind::Gpu || devices[best].kind != Kind::Gpu;
  if (choice == "gpu") return device.kind == Kind::Gpu;
  if (choice == "cpu") return device.kind == Kind::Cpu;
  if (choice.find_first_not_of("0123456789") == std::string::npos) {
    return choice == std::to_string(index);
  }
  const char* const part = choice.c_str() + (choice.starts_with('=') ? 1 : 0);
  return strcasestr(device.name.c_str(), part) != nullptr ||
         strcasestr(device.platform.c_str(), part) != nullptr;
}

[[noreturn]] void refuse(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  std::string listing = describe_devices(devices);
  if (listing.ends_with('\n')) listing.pop_back();
  fail(fmt::format("no OpenCL device matches '{}'; these are present:\n{}",
                   choice.substr(choice.starts_with('=') ? 1 : 0), listing));
}

}  // namespace

std::vector<std::size_t> choose_devices(const std::vector<DeviceInfo>& devices,
                                        const std::vector<std::string>& choices) {
  const std::vector<std::size_t> order = best_first(devices);
  std::vector<std::size_t> chosen;
  for (const std::string& choice : choices) {
    bool found = false;
    for (const std::size_t index : order) {
      if (!matches(choice, index, devices, order.front())) continue;
      found = true;
      if (std::ranges::count(chosen, index) == 0) chosen.push_back(index);
    }
    if (!found && !is_kind(choice)) refuse(choice, devices);
  }
  if (chosen.empty()) refuse(fmt::format("{}", fmt::join(choices, ", ")), devices);
  return chosen;
}

std::string describe_devices(const std::vector<DeviceInfo>& devices) {
  constexpr std::array kind_names{"gpu", "accelerator", "cpu"};
  const std::vector<std::size_t> order = best_first(devices);
  std::string text;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const DeviceInfo& device = devices[index];
    text += fmt::format("{}  {}  {} ({}), {} compute units, {}{}{}\n", index,
                        kind_names.at(static_cast<std::size_t>(device.kind)), device.name,
                        device.platform, device.compute_units, bytes_text(device.memory),
                        device.has_double ? "" : ", no double precision",
                        index == order.front() ? "  [default]" : "");
  }
  return text;
}

}  // namespace defg::rt
