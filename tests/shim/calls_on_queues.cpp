// OpenCL's entry points that queue commands and wait for them.
#include <cstdlib>
#include <functional>
#include <numeric>

#include "disguise.hpp"
#include "faults.hpp"
#include "interposing.hpp"
#include "objects.hpp"
#include "queues.hpp"
#include "second_device.hpp"
#include "shadow.hpp"
#include "traffic.hpp"

using namespace shim;

namespace {

/// What every command has.
struct Command {
  const char* function;
  cl_command_queue queue;
  cl_uint waits;
  const cl_event* after;
  cl_event* done;
  cl_bool blocking = CL_FALSE;
};

/// Calls `enqueue(is_lost)`, unless the call is refused.
template <class Enqueue>
cl_int submit(const Command& command, const Enqueue& enqueue) {
  const Fate fate = fate_of(command.function, Role::Command);
  if (fate == Fate::Refused) return refusal_status;
  if (fate == Fate::Lost) start_losing(command.queue);
  const bool is_lost = is_doomed(command.queue, {command.after, command.waits});
  if (is_lost && command.blocking != CL_FALSE) return loss_status;
  const cl_int status = enqueue(is_lost);
  if (status == CL_SUCCESS && command.done != nullptr) {
    add_reference("event", *command.done);
    if (is_lost) note_lost(*command.done);
  }
  return status;
}

/// For a command that touches memory. If it is lost, a marker takes its place.
template <class Real, class... Arguments>
cl_int submit_work(const Command& command, Real real, Arguments... arguments) {
  return submit(command, [&](bool is_lost) {
    const auto& [function, queue, waits, after, done, blocking] = command;
    note_work(queue);
    return is_lost ? REAL(clEnqueueMarkerWithWaitList)(queue, waits, after, done)
                   : real(queue, arguments..., waits, after, done);
  });
}

template <class Wait>
cl_int await(const char* function, const Wait& wait) {
  const Fate fate = fate_of(function, Role::Waiting);
  if (fate == Fate::Refused) return refusal_status;
  count("waits");
  const cl_int status = wait();
  return fate == Fate::FailsAfterwards ? refusal_status : status;
}

std::size_t volume_of(const size_t* shape) {
  return shape[0] * shape[1] * shape[2];
}

/// Drivers differ in which of the specification's rules they enforce.
void demand_pitches(const size_t* shape, size_t row_pitch, size_t slice_pitch) {
  demand(volume_of(shape) > 0, "a rectangle must not be empty");
  if (row_pitch == 0) row_pitch = shape[0];
  demand(row_pitch >= shape[0], "a row pitch must cover a row");
  demand(slice_pitch == 0 || (slice_pitch >= shape[1] * row_pitch && slice_pitch % row_pitch == 0),
         "a slice pitch must cover its rows, and be a multiple of the row pitch");
}

/// NVIDIA's driver refuses a rectangle unless the gap after its last row or plane is inside too.
bool ends_in_gap(cl_mem memory, const size_t* origin, const size_t* shape, size_t row_pitch,
                 size_t slice_pitch) {
  if (std::getenv("SHIM_ANY_RECTANGLE") != nullptr) return false;
  size_t size = 0;
  REAL(clGetMemObjectInfo)(memory, CL_MEM_SIZE, sizeof size, &size, nullptr);
  return (origin[1] + shape[1]) * row_pitch > size || (origin[2] + shape[2]) * slice_pitch > size;
}

}  // namespace

#define WORK(function, blocking, ...) \
  submit_work({#function, queue, waits, after, done, blocking}, REAL(function), __VA_ARGS__)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): headers differ in the names.

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                            size_t size, const void* host, cl_uint waits, const cl_event* after,
                            cl_event* done) {
  count_transfer("upload", size, blocking);
  return WORK(clEnqueueWriteBuffer, blocking, memory, blocking, offset, size, host);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                           size_t size, void* host, cl_uint waits, const cl_event* after,
                           cl_event* done) {
  count_transfer("download", size, blocking);
  return WORK(clEnqueueReadBuffer, blocking, memory, blocking, offset, size, host);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                const size_t* origin, const size_t* host_origin,
                                const size_t* shape, size_t row_pitch, size_t slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void* host,
                                cl_uint waits, const cl_event* after, cl_event* done) {
  demand_pitches(shape, row_pitch, slice_pitch);
  demand_pitches(shape, host_row_pitch, host_slice_pitch);
  demand_unmapped(memory);
  if (ends_in_gap(memory, origin, shape, row_pitch, slice_pitch)) return CL_INVALID_VALUE;
  count_transfer("upload", volume_of(shape), blocking);
  return WORK(clEnqueueWriteBufferRect, blocking, memory, blocking, origin, host_origin, shape,
              row_pitch, slice_pitch, host_row_pitch, host_slice_pitch, host);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                               const size_t* origin, const size_t* host_origin, const size_t* shape,
                               size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void* host, cl_uint waits,
                               const cl_event* after, cl_event* done) {
  demand_pitches(shape, row_pitch, slice_pitch);
  demand_pitches(shape, host_row_pitch, host_slice_pitch);
  demand_unmapped(memory);
  if (ends_in_gap(memory, origin, shape, row_pitch, slice_pitch)) return CL_INVALID_VALUE;
  count_transfer("download", volume_of(shape), blocking);
  return WORK(clEnqueueReadBufferRect, blocking, memory, blocking, origin, host_origin, shape,
              row_pitch, slice_pitch, host_row_pitch, host_slice_pitch, host);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem memory, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint waits,
                           const cl_event* after, cl_event* done) {
  count("fills");
  demand_unmapped(memory);
  return WORK(clEnqueueFillBuffer, CL_FALSE, memory, pattern, pattern_size, offset, size);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem destination, size_t from,
                           size_t to, size_t size, cl_uint waits, const cl_event* after,
                           cl_event* done) {
  count("copies");
  for (cl_mem memory : {source, destination}) demand_unmapped(memory);
  return WORK(clEnqueueCopyBuffer, CL_FALSE, source, destination, from, to, size);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem destination,
                               const size_t* from, const size_t* to, const size_t* shape,
                               size_t from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch,
                               size_t to_slice_pitch, cl_uint waits, const cl_event* after,
                               cl_event* done) {
  demand_pitches(shape, from_row_pitch, from_slice_pitch);
  demand_pitches(shape, to_row_pitch, to_slice_pitch);
  demand(source != destination ||
             (from_row_pitch == to_row_pitch && from_slice_pitch == to_slice_pitch),
         "a copy within one buffer must keep its pitches");
  if (ends_in_gap(source, from, shape, from_row_pitch, from_slice_pitch) ||
      ends_in_gap(destination, to, shape, to_row_pitch, to_slice_pitch))
    return CL_INVALID_VALUE;
  count("copies");
  for (cl_mem memory : {source, destination}) demand_unmapped(memory);
  return WORK(clEnqueueCopyBufferRect, CL_FALSE, source, destination, from, to, shape,
              from_row_pitch, from_slice_pitch, to_row_pitch, to_slice_pitch);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t* origin, const size_t* region,
                                  cl_uint waits, const cl_event* after, cl_event* done) {
  return WORK(clEnqueueCopyBufferToImage, CL_FALSE, buffer, image, offset, origin, region);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t* origin, const size_t* region, size_t offset,
                                  cl_uint waits, const cl_event* after, cl_event* done) {
  return WORK(clEnqueueCopyImageToBuffer, CL_FALSE, image, buffer, origin, region, offset);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* range, const size_t* group,
                              cl_uint waits, const cl_event* after, cl_event* done) {
  if (group != nullptr &&
      std::accumulate(group, group + dimensions, size_t{1}, std::multiplies{}) > group_limit()) {
    return CL_INVALID_WORK_GROUP_SIZE;
  }
  watch(queue, "launch");
  demand_unmapped(kernel);
  count_launch(context_of(queue));
  return WORK(clEnqueueNDRangeKernel, CL_FALSE, kernel, dimensions, offset, range, group);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                         const cl_event* after, cl_event* done, cl_int* status) {
  // Mapping is how pinned memory is allocated, which waits for no result.
  cl_mem_flags kind = 0;
  REAL(clGetMemObjectInfo)(memory, CL_MEM_FLAGS, sizeof kind, &kind, nullptr);
  if (blocking != CL_FALSE && (kind & CL_MEM_ALLOC_HOST_PTR) == 0) count("waits");
  void* mapped = nullptr;
  const cl_int outcome = submit({__func__, queue, waits, after, done, blocking}, [&](bool) {
    cl_int mapping = CL_SUCCESS;
    mapped = map_buffer(queue, memory, blocking, flags, offset, size, waits, after, done, &mapping);
    return mapping;
  });
  if (outcome == CL_SUCCESS) add_reference("mapping", memory);
  if (status != nullptr) *status = outcome;
  return mapped;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void* mapped, cl_uint waits,
                               const cl_event* after, cl_event* done) {
  const cl_int status = submit({__func__, queue, waits, after, done}, [&](bool) {
    drop_reference("mapping", memory);
    return unmap_buffer(queue, memory, mapped, waits, after, done);
  });
  if (status == refusal_status) excuse_reference("mapping", memory);
  return status;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event* after,
                                   cl_event* done) {
  return submit({__func__, queue, waits, after, done},
                [&](bool) { return REAL(clEnqueueMarkerWithWaitList)(queue, waits, after, done); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event* after,
                                    cl_event* done) {
  return submit({__func__, queue, waits, after, done}, [&](bool) {
    return REAL(clEnqueueBarrierWithWaitList)(queue, waits, after, done);
  });
}

cl_int clFlush(cl_command_queue queue) {
  return fate_of(__func__) == Fate::Succeeds ? REAL(clFlush)(queue) : refusal_status;
}

cl_int clFinish(cl_command_queue queue) {
  return await(__func__, [&] {
    const cl_int status = REAL(clFinish)(queue);
    return status == CL_SUCCESS ? note_finished(queue) : status;
  });
}

cl_int clWaitForEvents(cl_uint number, const cl_event* events) {
  return await(__func__, [&] {
    const cl_int status = REAL(clWaitForEvents)(number, events);
    return has_lost({events, number}) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
  });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
