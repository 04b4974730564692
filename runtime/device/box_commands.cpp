#include "device/box_commands.hpp"

#include <array>
#include <cstdint>

namespace defg::rt {
namespace {

using Coordinates = std::array<std::size_t, 3>;

/// NVIDIA's GPUs keep a pitch in 32 signed bits.
constexpr std::size_t largest_pitch = INT32_MAX;

/// Each coordinate is less than its pitch, which some drivers' tests for overlap rely on.
Coordinates origin_of(const Box& box) {
  const bool has_planes = box.planes > 1;
  const std::size_t in_plane = has_planes ? box.offset % box.plane_pitch : box.offset;
  return {in_plane % box.row_pitch, in_plane / box.row_pitch,
          has_planes ? box.offset / box.plane_pitch : 0};
}

Coordinates shape_of(const Box& box) {
  return {box.width, box.rows, box.planes};
}

Box layers_of(const Box& box, std::size_t first, std::size_t count) {
  return box.planes > 1 ? box.some_planes(first, count) : box.some_rows(first, count);
}

/// Calls `enqueue` with both boxes, and again with their parts if the driver wrongly refuses them.
template <class Enqueue>
void in_accepted_parts(const Box& one, const Box& other, const Enqueue& enqueue,
                       bool has_last_gap = false) {
  try {
    enqueue(one, other);
  } catch (const cl::Error& error) {
    // NVIDIA's driver wants the buffer to hold the gap after the last row or plane too.
    const bool lacks_last_gap = !has_last_gap && error.err() == CL_INVALID_VALUE;
    // PoCL's test finds an overlap between some boxes that are only close for their size.
    const bool is_close = error.err() == CL_MEM_COPY_OVERLAP;
    if (one.is_contiguous() || (!lacks_last_gap && !is_close)) throw;
    const std::size_t layers = one.planes > 1 ? one.planes : one.rows;
    const std::size_t cut = lacks_last_gap ? layers - 1 : layers / 2;
    // The larger part comes last, since a profile times only that.
    in_accepted_parts(layers_of(one, cut, layers - cut), layers_of(other, cut, layers - cut),
                      enqueue);
    in_accepted_parts(layers_of(one, 0, cut), layers_of(other, 0, cut), enqueue, true);
  }
}

}  // namespace

bool is_rectangle(const Box& box) {
  return box.row_pitch <= largest_pitch &&
         (box.planes == 1 || (box.rows > 1 && box.plane_pitch % box.row_pitch == 0 &&
                              box.plane_pitch <= largest_pitch));
}

std::vector<Box> split_into_rectangles(const Box& box) {
  std::vector<Box> parts;
  if (box.row_pitch > largest_pitch) {
    box.for_each_row([&](Span row) { parts.push_back(Box::of(row)); });
  } else if (box.rows < box.planes && box.plane_pitch <= largest_pitch) {
    for (std::size_t row = 0; row < box.rows; ++row)
      parts.push_back(box.some_rows(row, 1).stacked(box.planes, box.plane_pitch));
  } else {
    for (std::size_t plane = 0; plane < box.planes; ++plane)
      parts.push_back(box.some_planes(plane, 1));
  }
  return parts;
}

void enqueue_write(const cl::CommandQueue& queue, const cl::Buffer& buffer, const Box& in_buffer,
                   const std::byte* host, const Box& in_host, const std::vector<cl::Event>& after,
                   cl::Event* done) {
  in_accepted_parts(in_host, in_buffer, [&](const Box& from, const Box& to) {
    if (to.is_contiguous()) {
      queue.enqueueWriteBuffer(buffer, CL_FALSE, to.offset, to.width, host + from.offset, &after,
                               done);
    } else {
      queue.enqueueWriteBufferRect(buffer, CL_FALSE, origin_of(to), Coordinates{}, shape_of(to),
                                   to.row_pitch, to.plane_pitch, from.row_pitch, from.plane_pitch,
                                   host + from.offset, &after, done);
    }
  });
}

void enqueue_read(const cl::CommandQueue& queue, const cl::Buffer& buffer, const Box& in_buffer,
                  std::byte* host, const Box& in_host, const std::vector<cl::Event>& after,
                  cl::Event* done) {
  in_accepted_parts(in_buffer, in_host, [&](const Box& from, const Box& to) {
    if (from.is_contiguous()) {
      queue.enqueueReadBuffer(buffer, CL_FALSE, from.offset, from.width, host + to.offset, &after,
                              done);
    } else {
      queue.enqueueReadBufferRect(buffer, CL_FALSE, origin_of(from), Coordinates{}, shape_of(from),
                                  from.row_pitch, from.plane_pitch, to.row_pitch, to.plane_pitch,
                                  host + to.offset, &after, done);
    }
  });
}

void enqueue_copy(const cl::CommandQueue& queue, const cl::Buffer& source, const Box& in_source,
                  const cl::Buffer& destination, const Box& in_destination, cl::Event* done) {
  in_accepted_parts(in_source, in_destination, [&](const Box& from, const Box& to) {
    if (from.is_contiguous()) {
      queue.enqueueCopyBuffer(source, destination, from.offset, to.offset, from.width, nullptr,
                              done);
    } else {
      queue.enqueueCopyBufferRect(source, destination, origin_of(from), origin_of(to),
                                  shape_of(from), from.row_pitch, from.plane_pitch, to.row_pitch,
                                  to.plane_pitch, nullptr, done);
    }
  });
}

}  // namespace defg::rt
