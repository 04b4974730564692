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
  keep_on(device);
  if (!source.try_to_hold_near(device, from, source.all())) return false;
  // A copy of a buffer that is cut among devices is best cut alike; any other is wanted whole.
  const bool is_twin = from == to && source.size_ == size_;
  if (!try_to_hold_near(device, to, is_twin ? source.hold(device, from).window() : all()))
    return false;
  // Within one buffer, making room for the destination can have moved the source out.
  if (&source == this && !try_to_hold(device, from | to)) return false;
  source.upload(device, from);
  prepare_to_write(device);
  const cl::Event done =
      pieces_.at(device.index())
          .copy(device.queue(), source.pieces_.at(device.index()), from, to.begin);
  written_on(device, to);
  source.used_on(device, done);
  used_on(device, done);
  device.count_command();
  return true;
}

}  // namespace defg::rt
