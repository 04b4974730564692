#include "blas/streamed_product.hpp"

#include <fmt/core.h>

#include <cstring>

#include "base/worker_pool.hpp"

namespace defg::rt {
namespace {

/// Larger blocks would save little traffic, and the host holds a copy of each.
constexpr std::size_t ample_room = std::size_t{4} << 30;
static_assert(ample_room / sizeof(float) <= ClblastGemm::most_elements);

std::size_t distinct_layers(const StridedMatrix& matrix, std::size_t layers) {
  return matrix.layer_step == 0 ? 1 : layers;
}

std::size_t element_count(const StridedMatrix& matrix, std::size_t layers) {
  return matrix.storage == nullptr ? 0
                                   : matrix.rows * matrix.columns * distinct_layers(matrix, layers);
}

/// With memory running the same way as in `source`.
StridedMatrix packed_like(const StridedMatrix& source, Storage& storage) {
  StridedMatrix packed =
      source.is_row_major()
          ? StridedMatrix::packed(storage, source.rows, source.columns)
          : StridedMatrix::packed(storage, source.columns, source.rows).transposed();
  if (source.layer_step == 0) packed.layer_step = 0;
  return packed;
}

void copy_on_host(StridedMatrix from, StridedMatrix into, std::size_t layers, std::size_t size) {
  layers = distinct_layers(from, layers);
  const std::byte* const source = from.storage->read_on_host(from.region(layers, size));
  std::byte* const target = into.storage->write_on_host(into.region(layers, size));
  if (!from.is_row_major()) {
    from = from.transposed();
    into = into.transposed();
  }
  const auto copy_run = [&](std::size_t line, std::size_t column, std::size_t length) {
    const auto start_in = [&](const StridedMatrix& matrix) {
      return matrix.block(line % from.rows, column, line / from.rows, 1, length).offset * size;
    };
    const std::byte* const in = source + start_in(from);
    std::byte* const out = target + start_in(into);
    const bool is_solid = from.column_step == 1 && into.column_step == 1;
    for (std::size_t part = 0; part < (is_solid ? 1 : length); ++part) {
      std::memcpy(out + part * into.column_step * size, in + part * from.column_step * size,
                  is_solid ? length * size : size);
    }
  };
  constexpr std::size_t job_elements = std::size_t{1} << 17;
  const std::size_t elements = layers * from.rows * from.columns;
  WorkerPool::run(divide_up(elements, job_elements), [&](std::size_t job) {
    const std::size_t end = std::min(elements, (job + 1) * job_elements);
    for (std::size_t next = job * job_elements; next < end;) {
      const std::size_t length = std::min(from.columns - next % from.columns, end - next);
      copy_run(next / from.columns, next % from.columns, length);
      next += length;
    }
  });
}

/// The most entries in any block of so many rows.
std::size_t most_entries(const Product& product, std::size_t rows) {
  std::size_t most = 0;
  SparseRows block = product.sparse;
  for (std::size_t row = 0; row < product.result.rows; row += rows, block.first_row += rows)
    most = std::max(most, block.entries(std::min(rows, product.result.rows - row)).size());
  return most;
}

}  // namespace

ProductSize StreamedProduct::block_that_fits() const {
  Device& device = device_.device();
  // The rest is for a workspace, or for partial sums.
  const std::size_t room = std::min(device.memory().limit() / 8 * 7, ample_room);
  const auto fits = [&](const ProductSize& size, std::size_t bytes, bool counts_sparse) {
    const Product block = product_.block({{}, size});
    const auto bytes_of = [&](const StridedMatrix& matrix) {
      return element_count(matrix, size.layers) * product_.element_size;
    };
    const std::size_t entries = counts_sparse ? most_entries(product_, size.rows) : 0;
    const std::size_t values = entries * product_.element_size;
    const std::size_t indexes =
        counts_sparse ? (entries + size.rows + 1) * sizeof(std::int32_t) + 3 * Piece::alignment : 0;
    const std::array parts{bytes_of(block.left), bytes_of(block.right), bytes_of(block.result),
                           values + indexes};
    return 2 * (parts[0] + parts[1]) + parts[2] + parts[3] <= bytes &&
           std::ranges::max(parts) <= device.info().largest_allocation;
  };
  const ProductSize whole = product_.size();
  if (product_.kind != Product::Kind::Sparse) {
    // Only the sides of the result's blocks decide how often the factors cross the bus.
    constexpr std::size_t depth_weight = 8;
    return shrink_block(
        whole, [&](const ProductSize& size) { return fits(size, room, false); }, depth_weight);
  }
  // Each block of the dense factor costs a pass over all entries, so those are as large as can be.
  ProductSize block = shrink_block({1, whole.columns, whole.depth}, [&](const ProductSize& size) {
    return fits(size, room / 2, false);
  });
  block.rows = shrink_block({whole.rows, 1, 1}, [&](const ProductSize& size) {
                 return fits({size.rows, block.columns, block.depth}, room, true);
               }).rows;
  return block;
}

std::array<StreamedProduct::Slot*, 5> StreamedProduct::slots() {
  return {&left_.slots[0], &left_.slots[1], &right_.slots[0], &right_.slots[1], &result_};
}

std::optional<Box> StreamedProduct::box_for_bus(const StridedMatrix& matrix,
                                                std::size_t layers) const {
  const StridedMatrix lines = matrix.is_row_major() ? matrix : matrix.transposed();
  if (distinct_layers(matrix, layers) > 1 || lines.column_step != 1 ||
      (lines.rows > 1 && lines.row_step < lines.columns))
    return std::nullopt;
  const std::size_t size = product_.element_size;
  const Box box = lines.is_packed() ? Box::of(lines.hull(1, size))
                                    : Box::of(lines.block(0, 0, 0, 1, lines.columns).hull(1, size))
                                          .stacked(lines.rows, lines.row_step * size);
  return matrix.storage->can_move_packed(device_.device(), box) ? std::optional(box) : std::nullopt;
}

cl::Event StreamedProduct::fence() const {
  cl::Event passed;
  device_.device().queue().enqueueMarkerWithWaitList(nullptr, &passed);
  device_.device().queue().flush();
  return passed;
}

void StreamedProduct::provide(Slot& slot, const StridedMatrix& largest, std::size_t layers) {
  const std::size_t size = element_count(largest, layers) * product_.element_size;
  slot.source = {};
  if (!slot.storage || slot.storage->all().size() != size)
    slot.storage = std::make_unique<Storage>(session_, "blocks", size, product_.element_size);
}

void StreamedProduct::start(const Product& product) {
  product_ = product;
  blocks_.emplace(product.size(), block_that_fits());
  next_ = 0;
  has_finished_part_ = false;
  const Product first = product.block((*blocks_)[0]);
  for (Slot& slot : left_.slots) provide(slot, first.left, first.layers);
  for (Slot& slot : right_.slots) provide(slot, first.right, first.layers);
  provide(result_, first.result, first.layers);
  for (const StridedMatrix* matrix : {&product.left, &product.right, &product.result}) {
    if (matrix->storage != nullptr) matrix->storage->pin_if_worthwhile();
  }
  before_last_block_ = fence();
}

StridedMatrix StreamedProduct::load(Slot& slot, const StridedMatrix& source, std::size_t layers,
                                    const cl::Event& after) {
  const StridedMatrix packed = packed_like(source, *slot.storage);
  if (const std::optional<Box> box = box_for_bus(source, layers)) {
    source.storage->upload_packed(device_.device(), *box, *slot.storage, after);
  } else {
    slot.storage->pin_if_worthwhile();
    copy_on_host(source, packed, layers, product_.element_size);
  }
  slot.source = source;
  slot.layers = layers;
  return packed;
}

StridedMatrix StreamedProduct::load(SlotPair& pair, const StridedMatrix& source,
                                    std::size_t layers) {
  if (source.storage == nullptr) return source;
  for (std::size_t index = 0; index < pair.slots.size(); ++index) {
    const Slot& slot = pair.slots.at(index);
    if (!slot.source.coincides_with(source) || slot.layers != layers) continue;
    pair.last_used = index;
    return packed_like(source, *slot.storage);
  }
  pair.last_used = 1 - pair.last_used;
  return load(pair.slots.at(pair.last_used), source, layers, before_last_block_);
}

void StreamedProduct::queue_next_block() {
  const ProductBlock block = (*blocks_)[next_++];
  Product part = product_.block(block);
  Device& device = device_.device();
  device.memory().begin_statement();
  for (Slot* slot : slots()) slot->storage->keep_on(device);
  part.left = load(left_, part.left, part.layers);
  part.right = load(right_, part.right, part.layers);
  store_result();
  before_last_block_ = fence();
  if (block.start.term == 0 && part.kept != 0)
    load(result_, part.result, part.layers, before_last_block_);
  result_.source = part.result;
  result_.layers = part.layers;
  part.result = packed_like(part.result, *result_.storage);

  const std::array idle{left_.slots.at(1 - left_.last_used).storage.get(),
                        right_.slots.at(1 - right_.last_used).storage.get()};
  if (!device_.try_to_hold(part, false, idle)) {
    fail(fmt::format("not even the smallest block of this product fits in the {} that {} may use",
                     bytes_text(device.memory().limit()), device.info().name));
  }
  device_.upload(part);
  device_.queue(part);
  if (block.start.term + block.size.depth == product_.size().depth) {
    const std::optional<Box> box = box_for_bus(result_.source, result_.layers);
    has_finished_part_ = !box;
    if (box) {
      result_.source.storage->download_packed(device, *result_.storage, *box);
    } else {
      result_.storage->start_download(part.result.hull(part.layers, part.element_size));
    }
  }
  device.queue().flush();
}

void StreamedProduct::store_result() {
  if (!std::exchange(has_finished_part_, false)) return;
  copy_on_host(packed_like(result_.source, *result_.storage), result_.source, result_.layers,
               product_.element_size);
  result_.storage->pin_if_worthwhile();
}

void StreamedProduct::finish() {
  store_result();
  before_last_block_ = {};
  // Or they would be downloaded when their room is wanted.
  for (Slot* slot : slots()) slot->storage->clear();
}

}  // namespace defg::rt
