#pragma once

#include <optional>

#include "blas/device_products.hpp"

namespace defg::rt {

/// Takes a product that does not fit through one device, block by block. A block's rows lie far
/// apart, so its operands are packed into buffers of their own: by the bus if they are in pinned
/// memory, and otherwise by the host.
class StreamedProduct {
 public:
  StreamedProduct(Session& session, DeviceProducts& device) : session_(session), device_(device) {}

  void start(const Product& product);
  /// From 0 to 1, at which `finish` must follow.
  double progress() const { return real(next_) / real(blocks_->count()); }
  void queue_next_block();
  /// Waits for the part of the result that is on its way, and stores it.
  void finish();

 private:
  struct Slot {
    std::unique_ptr<Storage> storage;
    /// What it holds, and in how many layers.
    StridedMatrix source = {};
    std::size_t layers = 0;
  };
  /// The host fills one while the device reads the other.
  struct SlotPair {
    std::array<Slot, 2> slots;
    std::size_t last_used = 0;
  };

  ProductSize block_that_fits() const;
  std::array<Slot*, 5> slots();
  /// Empty unless the bus can pack it.
  std::optional<Box> box_for_bus(const StridedMatrix& matrix, std::size_t layers) const;
  cl::Event fence() const;
  void store_result();
  void provide(Slot& slot, const StridedMatrix& largest, std::size_t layers);
  /// Returns the packed matrix.
  StridedMatrix load(Slot& slot, const StridedMatrix& source, std::size_t layers,
                     const cl::Event& after);
  StridedMatrix load(SlotPair& pair, const StridedMatrix& source, std::size_t layers);

  Session& session_;
  DeviceProducts& device_;
  Product product_ = {};
  std::optional<Blocks> blocks_;
  std::size_t next_ = 0;
  SlotPair left_;
  SlotPair right_;
  Slot result_;
  cl::Event before_last_block_;  ///< Once it has passed, the idle slots are free.
  bool has_finished_part_ = false;
};

}  // namespace defg::rt
