#pragma once

#include <memory>
#include <optional>

#include "folds/total.hpp"
#include "storage/storage.hpp"

namespace defg::rt {

/// Drives kernels/defg/fold.cl on one device. Where the device has no room, or cannot compute in
/// the type, a call does nothing and says so, and the caller turns to the host.
class DeviceFold {
 public:
  /// The kernels index with 32 bits.
  static constexpr std::size_t most_elements = std::size_t{1} << 30;

  DeviceFold(Session& session, Device& device, const KernelSource& source, Folding folding);

  /// Queues the work; `take_total` waits for it.
  bool start_total(Storage& source, Span span);
  Total take_total();

  bool scan(Storage& source, Storage& destination, Span span, const Total& carry,
            ScanOptions options);

 private:
  struct Chunks {
    cl_uint count;
    cl_uint size;
    cl_uint elements;
  };

  Chunks chunks_of(Span span) const;
  bool make_room(Storage& source, Span span, const Chunks& chunks);
  void total_chunks(Storage& source, Span span, const Chunks& chunks);
  cl::Kernel& kernel(cl::Kernel& cached, const char* name);
  cl::Event launch(const cl::Kernel& kernel, std::size_t groups, std::size_t items);
  /// The index of `span`'s first element in the device's piece.
  cl_ulong first_element(const Piece& piece, Span span) const;

  Session& session_;
  Device& device_;
  const KernelSource& source_;
  Folding folding_;
  cl::Kernel total_chunks_;
  cl::Kernel total_all_;
  cl::Kernel scan_chunks_;
  std::unique_ptr<Storage> chunk_totals_;
  Storage result_;
};

}  // namespace defg::rt
