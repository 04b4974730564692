// OpenCL's commands for a box of bytes: the plain form for a single row, or else the Rect form.
#pragma once

#include <cstddef>
#include <vector>

#include "device/opencl.hpp"
#include "planning/box.hpp"

namespace defg::rt {

/// Whether OpenCL can describe it. It wants a plane pitch that is a multiple of the row pitch.
bool is_rectangle(const Box& box);
/// Rectangles that make up a box that is not one.
std::vector<Box> split_into_rectangles(const Box& box);

template <class Visit>
void for_each_rectangle(const Box& box, const Visit& visit) {
  if (is_rectangle(box)) return visit(box);
  for (const Box& part : split_into_rectangles(box)) visit(part);
}

// Both boxes are rectangles of one shape, though their pitches may differ. Nothing waits, and
// `done` may be null.
void enqueue_write(const cl::CommandQueue& queue, const cl::Buffer& buffer, const Box& in_buffer,
                   const std::byte* host, const Box& in_host, const std::vector<cl::Event>& after,
                   cl::Event* done);
void enqueue_read(const cl::CommandQueue& queue, const cl::Buffer& buffer, const Box& in_buffer,
                  std::byte* host, const Box& in_host, const std::vector<cl::Event>& after,
                  cl::Event* done);
/// Within one buffer, the pitches must be the same and the hulls must not overlap.
void enqueue_copy(const cl::CommandQueue& queue, const cl::Buffer& source, const Box& in_source,
                  const cl::Buffer& destination, const Box& in_destination, cl::Event* done);

}  // namespace defg::rt
