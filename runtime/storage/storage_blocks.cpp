// A block of the host's memory, to or from another buffer that holds it packed on a device.
#include "device/box_commands.hpp"
#include "storage/storage.hpp"

namespace defg::rt {

bool Storage::can_move_packed(Device& device, const Box& box) {
  count_transfer(device, box.size());
  constexpr std::size_t narrowest_row = 256;
  return !device.info().shares_host_memory && !mapping_ && is_rectangle(box) &&
         box.width >= narrowest_row && device.pinned().contains(host_.data());
}

void Storage::upload_packed(Device& device, const Box& box, Storage& packed,
                            const cl::Event& after) {
  const std::byte* const host = read_on_host(Region(box));
  packed.clear();  // Or a piece that grows would copy its contents, on the other queue.
  const Piece& piece = packed.hold(device, packed.all());
  cl::Event done;
  enqueue_write(device.upload_queue(), piece.handle(), box.packed(), host, box, {after}, &done);
  traffic_.add_user(device.index(), done);
  device.record(device.upload_queue(), {Activity::Upload, name_, box.size()}, done);
  device.upload_queue().flush();
  const std::vector uploads{done};
  device.queue().enqueueBarrierWithWaitList(&uploads, &done);
  traffic_.add_user(device.index(), done);
  packed.written_on(device, Region(0, box.size()));
}

void Storage::download_packed(Device& device, Storage& packed, const Box& box) {
  std::byte* const host = host_bytes();
  traffic_.wait_to_read();
  traffic_.wait_to_write(device.index());
  const Piece& piece = packed.hold(device, packed.all());
  cl::Event done;
  enqueue_read(device.queue(), piece.handle(), box.packed(), host, box, {}, &done);
  traffic_.add_download(device.index(), done);
  device.record(device.queue(), {Activity::Download, name_, box.size()}, done);
  written_in(Place::host(), Region(box));
}

}  // namespace defg::rt
