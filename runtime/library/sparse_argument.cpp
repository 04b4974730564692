// Checks a caller's compressed sparse rows, and turns them as a file's would be.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <optional>

#include "base/sizes.hpp"
#include "base/worker_pool.hpp"
#include "defg/internal/library.hpp"
#include "library/refusal.hpp"

namespace defg::rt {
namespace {

/// The first index from `begin` up to `end` that `is_wrong`, sought on all cores.
template <class Predicate>
std::optional<std::size_t> first_wrong(std::size_t begin, std::size_t end,
                                       const Predicate& is_wrong) {
  constexpr std::size_t block = std::size_t{1} << 18;
  std::atomic<bool> has_any = false;
  WorkerPool::run(divide_up(end, block), [&](std::size_t number) {
    // Unlike a search, a count is vectorized.
    unsigned count = 0;
    const std::size_t last = std::min((number + 1) * block, end);
    for (std::size_t index = std::max(number * block, begin); index < last; ++index)
      count += is_wrong(index) ? 1U : 0U;
    if (count > 0) has_any = true;
  });
  if (!has_any) return std::nullopt;
  while (!is_wrong(begin)) ++begin;
  return begin;
}

}  // namespace

struct SparseArgument::Rows {
  const char* name;
  std::span<const std::int32_t> offsets;
  std::span<const std::int32_t> columns;
  std::span<const std::byte> values;
  std::size_t value_size;

  [[noreturn]] void refuse(const char* part, const std::string& problem) const {
    throw Refusal(fmt::format("the field '{}.{}' {}", name, part, problem));
  }

  void check_length(const char* part, std::size_t length, Int wanted, const char* reason) const {
    if (Int(length) == wanted) return;
    refuse(part, fmt::format("has {} elements, but needs {}: {}", length, wanted.value, reason));
  }

  void check_structure(Int row_count, Int column_count) const {
    check_length("offsets", offsets.size(), row_count + 1, "one more than the rows");
    if (offsets[0] != 0) refuse("offsets", fmt::format("must start at 0, not {}", offsets[0]));
    const auto falls = [&](std::size_t at) { return offsets[at] < offsets[at - 1]; };
    if (const auto at = first_wrong(1, offsets.size(), falls)) {
      refuse("offsets",
             fmt::format("falls from {} to {} at element {}", offsets[*at - 1], offsets[*at], *at));
    }
    check_length("columns", columns.size(), offsets.back(), "the last offset");
    const auto is_stray = [&, limit = to<std::uint32_t>(column_count)](std::size_t at) {
      return static_cast<std::uint32_t>(columns[at]) >= limit;
    };
    if (const auto at = first_wrong(0, columns.size(), is_stray)) {
      refuse("columns", fmt::format("has {} at element {}, but there are {} columns", columns[*at],
                                    *at, column_count.value));
    }
  }

  /// Calls `visit(row, column, entry)` for each entry of the turned matrix.
  template <class Visit>
  void for_each_turned(SparseOrientation orientation, const Visit& visit) const {
    for (std::size_t row = 0, entry = 0; row + 1 < offsets.size(); ++row) {
      for (; entry < static_cast<std::size_t>(offsets[row + 1]); ++entry) {
        std::size_t from = row;
        auto to = static_cast<std::size_t>(columns[entry]);
        if (orientation.is_reversed) std::swap(from, to);
        visit(from, to, entry);
        if (orientation.is_mirrored && from != to) visit(to, from, entry);
      }
    }
  }

  /// A counting sort by row.
  void turn_into(SparseArray& array, SparseOrientation orientation) const {
    array.offsets.resize(to<std::size_t>(array.sizes[1]) + 1);
    std::size_t count = 0;
    for_each_turned(orientation, [&](std::size_t row, std::size_t, std::size_t) {
      ++count;
      ++array.offsets[row + 1];
    });
    std::exclusive_scan(array.offsets.begin(), array.offsets.end(), array.offsets.begin(), 0);
    array.scalars.count = static_cast<std::int32_t>(count);
    array.columns.resize(count);
    if (!values.empty()) array.values.resize(count, value_size);
    for_each_turned(orientation, [&](std::size_t row, std::size_t column, std::size_t entry) {
      const auto slot = static_cast<std::size_t>(array.offsets[row + 1]++);
      array.columns[slot] = static_cast<std::int32_t>(column);
      if (values.empty()) return;
      std::memcpy(array.values.data() + slot * value_size, &values[entry * value_size], value_size);
    });
  }
};

SparseArgument::Rows SparseArgument::rows_for(const SparseBuffer& buffer) const {
  const std::size_t value_size = buffer.type().size();
  return {buffer.name(),
          {static_cast<const std::int32_t*>(offsets_.data_), offsets_.length_},
          {static_cast<const std::int32_t*>(columns_.data_), columns_.length_},
          {static_cast<const std::byte*>(values_.data_), values_.length_ * value_size},
          value_size};
}

void SparseArgument::check(const SparseBuffer& buffer) const {
  if (offsets_.is_on_device_ || columns_.is_on_device_ || values_.is_on_device_ ||
      ids_.is_on_device_) {
    throw Refusal(fmt::format(
        "the sparse field '{}' must be in the host's memory, where it is checked", buffer.name()));
  }
  const std::vector<Int> sizes = buffer.declared_sizes();
  const Int column_count = sizes[0];
  const Int row_count = sizes[1];
  if (min(row_count, column_count) < 0 || max(row_count, column_count) > INT32_MAX ||
      (orientation_.is_mirrored && row_count != column_count)) {
    throw Refusal(fmt::format("the {}field '{}' cannot have {} rows and {} columns",
                              orientation_.is_mirrored ? "mirrored " : "", buffer.name(),
                              row_count.value, column_count.value));
  }
  const Rows given = rows_for(buffer);
  orientation_.is_reversed ? given.check_structure(column_count, row_count)
                           : given.check_structure(row_count, column_count);
  if (values_.is_given())
    given.check_length("values", values_.length_, columns_.length_, "the last offset");
  if (ids_.is_given()) given.check_length("ids", ids_.length_, row_count, "one for each row");
  const std::span ids(static_cast<const std::uint64_t*>(ids_.data_), ids_.length_);
  const auto stalls = [&](std::size_t at) { return ids[at] <= ids[at - 1]; };
  if (const auto at = first_wrong(1, ids.size(), stalls))
    given.refuse("ids", fmt::format("must increase, but {} follows {}", ids[*at], ids[*at - 1]));
  if (!orientation_.is_mirrored || columns_.length_ <= INT32_MAX / 2) return;
  std::size_t count = 0;
  given.for_each_turned(orientation_, [&](std::size_t, std::size_t, std::size_t) { ++count; });
  if (count > INT32_MAX) given.refuse("columns", "has too many elements to be mirrored");
}

void SparseArgument::fill(SparseBuffer& buffer) const {
  SparseArray array{buffer.declared_sizes(),
                    {.count = static_cast<std::int32_t>(columns_.length_),
                     .symmetric = orientation_.is_mirrored,
                     .weighted = values_.is_given()}};
  const Int rows = array.sizes[1];
  if (needs_turning()) {
    rows_for(buffer).turn_into(array, orientation_);
    buffer.load(std::move(array));
  } else {
    buffer.describe(array.sizes, array.scalars);
    if (!values_.is_given()) buffer.fill_with_ones();
  }
  UntypedBuffer& ids = buffer.parts().ids;
  ids.restart();
  if (ids_.is_given()) return;
  auto* const first = reinterpret_cast<std::uint64_t*>(ids.overwrite_on_host());
  std::iota(first, first + rows.value, std::uint64_t{0});
}

}  // namespace defg::rt
