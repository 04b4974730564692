#include "storage/storage.hpp"

#include <fmt/core.h>

#include <cstring>

#include "base/sizes.hpp"

namespace defg::rt {
namespace {

Span window_for(Span span) {
  return {align_down(span.begin, Piece::alignment), span.end};
}

}  // namespace

Storage::Storage(Session& session, const char* name, std::size_t size, std::size_t element_size)
    : session_(session), name_(name), size_(size), element_size_(element_size) {
  fill({});
}

Storage::~Storage() {
  for (Device* device : landlords_) device->memory().forget(*this);
}

void Storage::fill(Pattern pattern) {
  pattern_ = std::move(pattern);
  residency_.written_in(Place::pattern(), all());
}

// ---- On the host

std::byte* Storage::host_bytes() {
  if (host_.size() == size_) return host_.data();
  host_ = HostMemory(size_);
  for (const Source& source : residency_.locate(all(), Place::pattern())) {
    if (source.place == Place::pattern() && pattern_.is_zero()) {
      residency_.copied_to(Place::host(), source.span);
    }
  }
  return host_.data();
}

void Storage::start_download(Span span) {
  std::byte* const host = host_bytes();
  for (const auto& [place, part] : residency_.missing(Place::host(), span)) {
    if (place == Place::pattern()) {
      traffic_.wait_to_write();
      pattern_.fill({host + part.begin, part.size()});
    } else {
      Device& device = session_.device(place.device_index());
      traffic_.wait_to_write(device.index());
      const Piece& piece = pieces_.at(device.index());
      traffic_.add_download(device.index(), piece.download(device.queue(), host, part));
      count_transfer(device, part);
      device.submit();
    }
    residency_.copied_to(Place::host(), part);
  }
}

const std::byte* Storage::read_on_host(Span span) {
  start_download(span);
  traffic_.wait_to_read();
  return host_.data();
}

std::byte* Storage::write_on_host(Span span) {
  std::byte* const host = host_bytes();
  traffic_.wait_to_write();
  residency_.written_in(Place::host(), span);
  return host;
}

HostMemory Storage::lend() {
  start_download(all());
  write_on_host(all());
  lent_bytes_ = host_.data();
  return std::move(host_);
}

void Storage::take_back(HostMemory memory) {
  const bool has_moved = memory.data() != lent_bytes_;
  std::erase_if(pieces_, [&](const auto& entry) {
    return memory.size() != size_ || (has_moved && entry.second.is_host_memory());
  });
  host_ = std::move(memory);
  size_ = host_.size();
  residency_ = {};
  residency_.written_in(Place::host(), all());
}

void Storage::count_transfer(Device& device, Span span) {
  if (device.info().shares_host_memory) return;
  bytes_moved_ += span.size();
  bus_device_ = &device;
}

void Storage::pin_if_worthwhile() {
  // Pinning costs about as much as three ordinary transfers, and small ones gain nothing from it.
  constexpr std::size_t break_even = 3;
  constexpr std::size_t smallest = std::size_t{64} << 10;
  if (host_.pinned() || size_ < smallest || bytes_moved_ < break_even * size_) return;
  bytes_moved_ = 0;
  std::optional<HostMemory> pinned = bus_device_->allocate_pinned(size_);
  if (!pinned) return;
  for (Device* device : landlords_) {
    if (device->is_zero_copy()) leave(device->index());
  }
  traffic_.wait_to_write();
  for (const auto& [place, part] : residency_.locate(all(), Place::host())) {
    if (place != Place::host()) continue;
    std::memcpy(pinned->data() + part.begin, host_.data() + part.begin, part.size());
  }
  host_ = std::move(*pinned);
}

// ---- On a device

void Storage::keep_on(Device& device) {
  landlords_.insert(&device);
  device.memory().keep(*this);
}

bool Storage::try_to_hold(Device& device, Span span) {
  keep_on(device);
  auto old = pieces_.find(device.index());
  if (old != pieces_.end() && old->second.window().contains(span)) return true;
  const Span window = window_for(span);
  if (window.size() > device.info().largest_allocation) return false;
  // What both windows cover stays on the device, if there is room for the two at once.
  if (old != pieces_.end() &&
      (device.is_zero_copy() || !device.memory().make_room(window.size()))) {
    leave(device.index());
    old = pieces_.end();
  }
  if (!device.memory().make_room(window.size())) return false;

  if (device.is_zero_copy()) host_bytes();
  Piece piece(device, window, device.is_zero_copy() ? host_.block() : nullptr);
  if (old != pieces_.end()) {
    // Not the window's whole start: its alignment may cut an element in two.
    for (const auto& [place, part] : residency_.locate(span, device.place())) {
      if (place == device.place()) piece.copy(device.queue(), old->second, part, part.begin);
    }
    vacate(device, {0, span.begin});
    vacate(device, {span.end, size_});
  }
  pieces_.insert_or_assign(device.index(), std::move(piece));
  return true;
}

const Piece& Storage::hold(Device& device, Span span) {
  if (try_to_hold(device, span)) return pieces_.at(device.index());
  const std::size_t size = window_for(span).size();
  const DeviceInfo& info = device.info();
  if (size > info.largest_allocation) {
    fail(fmt::format("buffer '{}' needs {}, but {} allocates at most {} at a time", name_,
                     bytes_text(size), info.name, bytes_text(info.largest_allocation)));
  }
  fail(
      fmt::format("buffer '{}' needs {}, but {} may use only {}, and this statement already has {}",
                  name_, bytes_text(size), info.name, bytes_text(device.memory().limit()),
                  bytes_text(device.memory().used())));
}

void Storage::upload(Device& device, Span span) {
  const Piece& piece = pieces_.at(device.index());
  const Place cheapest = piece.is_host_memory() ? Place::host() : Place::pattern();
  for (const auto& [place, part] : residency_.missing(device.place(), span, cheapest)) {
    if (place == Place::pattern() && pattern_.suits_devices()) {
      if (piece.is_host_memory()) traffic_.wait_to_write(device.index());
      used_on(device, piece.fill(device.queue(), pattern_, part));
    } else {
      start_download(part);
      traffic_.wait_to_read(device.index());
      send(device, piece, part);
    }
    residency_.copied_to(device.place(), part);
  }
}

void Storage::send(Device& device, const Piece& piece, Span span) {
  // A fill takes its own copy of one element, so the host need not wait to change it again.
  if (span.size() == element_size_ && span != all() && !piece.is_host_memory()) {
    const Pattern element({read_on_host(span) + span.begin, span.size()});
    if (element.suits_devices()) return used_on(device, piece.fill(device.queue(), element, span));
  }
  traffic_.add_user(device.index(), piece.upload(device.queue(), host_.data(), span));
  count_transfer(device, span);
}

void Storage::used_on(Device& device, const cl::Event& done) {
  if (device.is_zero_copy()) traffic_.add_user(device.index(), done);
}

void Storage::vacate(Device& device, Span span) {
  for (const Span part : residency_.only_in(device.place(), span)) start_download(part);
  residency_.dropped_from(device.place(), span);
}

void Storage::leave(std::size_t device) {
  if (!pieces_.contains(device)) return;
  vacate(session_.device(device), all());
  if (pieces_.at(device).is_host_memory()) traffic_.wait_to_write();
  pieces_.erase(device);
}

void Storage::forget_copy_in(Place place) {
  const std::vector<Span> irreplaceable = residency_.only_in(place, all());
  residency_.dropped_from(place, all());
  for (const Span part : irreplaceable) residency_.copied_to(place, part);
}

}  // namespace defg::rt
