// The `copy` statement, on the pieces where they lie.
#include <cstring>

#include "storage/storage.hpp"

namespace defg::rt {

void Storage::copy_from(Storage& source, Span from, std::size_t to, Place preferred) {
  const Span target{to, to + from.size()};
  if (&source == this && target == from) return;
  const std::vector<Source> parts = source.residency_.locate(from, preferred);
  if (target == all() && parts.size() == 1 && parts[0].place == Place::pattern()) {
    return fill(source.pattern_);
  }
  if (&source == this && !(from & target).empty()) {
    // No part may be overwritten before it has been read.
    Storage spare(session_, name_, from.size(), element_size_);
    spare.copy_from(source, from, 0, preferred);
    return copy_from(spare, spare.all(), to, preferred);
  }

  for (const Source& part : parts) {
    const std::size_t begin = part.span.begin - from.begin + to;
    const Span destination{begin, begin + part.span.size()};
    const Place place = part.place == Place::pattern() ? preferred : part.place;
    if (place.is_device() &&
        copy_on_device(session_.device(place.device_index()), source, part.span, destination)) {
      continue;
    }
    const std::byte* const bytes = source.read_on_host(part.span) + part.span.begin;
    std::memcpy(write_on_host(destination) + begin, bytes, destination.size());
  }
}

/// False, with nothing copied, if the device has no room.
bool Storage::copy_on_device(Device& device, Storage& source, Span from, Span to) {
  device.memory().begin_statement();
  // A buffer that is not cut among devices is best held whole, as its next kernel will want it.
  const auto hold = [&](Storage& storage, Span span) {
    const auto piece = storage.pieces_.find(device.index());
    if (piece != storage.pieces_.end()) {
      return storage.try_to_hold(device,
                                 piece->second.window().contains(span) ? span : storage.all());
    }
    return storage.try_to_hold(device, storage.all());
  };
  if (!hold(source, from) || !hold(*this, to)) return false;
  source.upload(device, from);
  if (device.is_zero_copy()) traffic_.wait_to_write(device.index());
  const cl::Event done =
      pieces_.at(device.index())
          .copy(device.queue(), source.pieces_.at(device.index()), from, to.begin);
  written_on(device, to);
  source.used_on(device, done);
  used_on(device, done);
  device.submit();
  return true;
}

}  // namespace defg::rt
