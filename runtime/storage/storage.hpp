#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "defg/internal/buffer.hpp"
#include "device/session.hpp"
#include "planning/directory.hpp"
#include "storage/host_traffic.hpp"
#include "storage/mapping.hpp"
#include "storage/piece.hpp"

namespace defg::rt {

/// The bytes of one buffer: at most one allocation on the host and one on each device, each made
/// when first needed. It moves only what a place lacks, box by box. Regions hold whole elements.
class Storage final : public Evictable {
 public:
  /// All zeros.
  Storage(Session& session, const char* name, std::size_t size, std::size_t element_size);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() override;

  Span all() const { return {0, size_}; }
  /// Tells each content of each buffer from all others.
  using Version = std::pair<std::uint64_t, std::uint64_t>;
  /// It changes on all ranks or on none.
  Version version() const { return {serial_, ranks() != nullptr ? directory_.version() : writes_}; }
  std::size_t element_size() const { return element_size_; }
  /// Null in a process that works alone. Otherwise `fill`, `copy_from` and `adopt_host_memory` are
  /// collective, and whoever else writes must tell the directory.
  Ranks* ranks() const { return session_.ranks(); }
  Directory& directory() { return directory_; }
  bool is_on_this_rank(const Region& region) const {
    return ranks() == nullptr || directory_.missing_on(ranks()->rank(), region).empty();
  }
  const Residency& residency() const { return residency_; }
  /// True if nothing has been written since a fill with zeros. It reads no memory.
  bool is_all_zeros() const {
    return pattern_.is_zero() && residency_.has(Place::pattern(), all());
  }
  /// The name appears in messages.
  void rename(const char* name);

  /// Touches no memory: each place fills its own when it needs the bytes.
  void fill(Pattern pattern);
  /// All zeros again, and with no tie to external memory.
  void clear();
  /// Keeps the allocations, and so succeeds only for 0 or their size. It must have been cleared.
  /// A library's buffer that host code sizes goes to 0 and back in each run.
  bool try_to_resize(std::size_t size);
  /// Uses the caller's memory as its own, until `clear`. It must just have been cleared.
  void use_external(ExternalMemory memory);
  /// The caller's memory that is the first device's piece, or null. It is never evicted.
  cl_mem device_memory() const { return device_memory_; }
  /// What holding `span` counts against a device's limit.
  std::size_t room_for(Span span) const {
    return device_memory_ != nullptr ? 0 : Piece::window_for(span).size();
  }
  /// Copies `from` to the same shape with its hull at `to`. Each part is copied within a place that
  /// has it, so nothing is transferred.
  void copy_from(Storage& source, const Region& from, std::size_t to, Place preferred);

  // On the host. Pointers are to the start of the buffer, and are valid until the next `hold`.
  void start_download(const Region& region);
  /// Waits until the host has `region`.
  const std::byte* read_on_host(const Region& region);
  /// The caller replaces all of `region`.
  std::byte* write_on_host(const Region& region);
  /// Gives up the host's memory, with all the contents. `adopt_host_memory` must come next.
  HostMemory release_host_memory();
  /// Takes `memory` as the contents, whatever its size. Only the first rank's count.
  void adopt_host_memory(HostMemory memory);
  /// Moves to pinned memory once that would have paid for itself. Invalidates host pointers.
  void pin_if_worthwhile();

  // On a device.
  /// Protects the device's piece from eviction during the current statement.
  void keep_on(Device& device);
  /// The same, and returns the piece as `hold` does. Null if that would have to allocate.
  const Piece* keep_if_held(Device& device, Span span);
  /// The same, but null unless a command can use `span` with no transfer and no change to the
  /// record. Otherwise this does for `prepare_to_write` too.
  const Piece* keep_if_current(Device& device, Span span, bool is_written);
  /// Allocates the hull of `region` on the device, without bringing the contents. Commands may use
  /// the piece until the host next reads or writes the buffer. False if there is no room.
  bool try_to_hold(Device& device, const Region& region);
  /// The same, but throws an error that says what does not fit.
  const Piece& hold(Device& device, const Region& region);
  /// As `try_to_hold`, but a new piece covers `likely` too if there is room.
  bool try_to_hold_near(Device& device, Span span, Span likely);
  /// Brings what the device lacks of `region`, which it must hold.
  void upload(Device& device, const Region& region);
  /// Call before queueing a command that writes the device's piece.
  void prepare_to_write(Device& device);
  /// Records that only the device has `region`.
  void written_on(Device& device, const Region& region) { written_in(device.place(), region); }
  /// Records a queued command that uses the device's piece.
  void used_on(Device& device, const cl::Event& done);
  /// Frees the device's piece, after downloading what only it has.
  void evict(std::size_t device) override;
  /// Makes the next transfer to `place` copy everything again, where another place has it.
  void forget_copy_in(Place place);
  void forget_copies_on_devices();

  // Between a box of the host's memory and the start of `packed`, on a device that has room for it.
  /// Whether the bus can reach the box where it is. Either way its bytes count towards pinning.
  bool can_move_packed(Device& device, const Box& box);
  /// Overlaps what is queued behind `after`, which must not use `packed`.
  void upload_packed(Device& device, const Box& box, Storage& packed, const cl::Event& after);
  void download_packed(Device& device, Storage& packed, const Box& box);

  // For a caller that queues transfers itself. The record counts them as made from here on.
  /// What the device lacks of `region`, made ready on the host or as the pattern. Unless the device
  /// `keeps` them, they go to memory of the caller's.
  std::vector<Source> prepare_inputs(Device& device, const Region& region, bool keeps);
  /// Records a download of `region`. Unless the device `keeps` it, only the host has it then.
  void prepare_download(Device& device, const Region& region, bool keeps);
  /// Records the last of those commands, for the host to wait for.
  void note_traffic(Device& device, const HostEvents& events);
  const Pattern& pattern() const { return pattern_; }
  std::byte* host_data() const { return host_.data(); }
  const char* name() const { return name_; }

 private:
  void written_in(Place place, const Region& region) {
    ++writes_;
    residency_.written_in(place, region);
  }
  static std::uint64_t next_serial();
  /// Allocates the host's memory at the first call.
  std::byte* host_bytes();
  void replace_host_memory(HostMemory memory);
  /// Null unless the device has a piece that covers `span`.
  const Piece* piece_over(const Device& device, Span span) const;
  void count_transfer(Device& device, std::size_t bytes);
  /// Downloads what only the device has of `span`, and marks all of `span` invalid there.
  void evict_from(Device& device, Span span);
  void upload_box(Device& device, const Piece& piece, const Box& box);
  void copy_among_ranks(Storage& source, const Region& from, std::size_t to, Place preferred);
  void copy_within_rank(Storage& source, const Region& from, std::size_t to, Place preferred);
  void copy_on_host(Storage& source, const Box& box, std::size_t offset);
  bool copy_on_device(Device& device, Storage& source, const Box& box, std::size_t offset);

  // Working in place.
  bool can_work_in_place(const Device& device, Span window) const;
  Piece make_piece_in_place(Device& device, Span window);
  bool is_in_place_on(const Device& device) const;
  void fill_in_place(Device& device, const Piece& piece, const Region& region);
  void map(Mapping::Access access);
  void unmap();
  /// Call before dropping a piece that is the host's memory, if its bytes still matter.
  void end_mapping();

  Session& session_;
  const char* name_;
  std::size_t size_;
  std::size_t allocated_size_ = size_;
  std::size_t element_size_;
  Residency residency_;
  Directory directory_;
  std::uint64_t serial_ = next_serial();
  std::uint64_t writes_ = 0;
  Pattern pattern_;
  HostMemory host_;
  HostMemory retired_;  ///< From before pinning, while uploads from it may still be queued.
  const std::byte* released_bytes_ = nullptr;
  bool is_host_constant_ = false;
  std::map<std::size_t, Piece> pieces_;
  cl_mem device_memory_ = nullptr;
  /// Set if the only piece is the host's memory and its driver is not coherent.
  std::optional<Mapping> mapping_;
  std::set<Device*> devices_;  ///< The devices that may evict it.
  /// After the memory that it protects, so that it is destroyed first.
  HostTraffic traffic_;
  std::size_t bytes_moved_ = 0;
  Device* bus_device_ = nullptr;  ///< The last device that bytes were really copied to or from.
};

}  // namespace defg::rt
