// OpenCL's entry points that make, query and release objects.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>
#include <type_traits>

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

template <class Object>
constexpr std::string_view kind_of = std::is_same_v<Object, cl_context>         ? "context"
                                     : std::is_same_v<Object, cl_command_queue> ? "queue"
                                     : std::is_same_v<Object, cl_mem>           ? "memory"
                                     : std::is_same_v<Object, cl_program>       ? "program"
                                     : std::is_same_v<Object, cl_kernel>        ? "kernel"
                                                                                : "event";

template <class Real, class... Arguments>
cl_int pass(const char* function, Real real, Arguments... arguments) {
  return fate_of(function) == Fate::Succeeds ? real(arguments...) : refusal_status;
}

template <class Real, class... Arguments>
auto create(const char* function, Real real, cl_int* status, Arguments... arguments) {
  decltype(real(arguments..., status)) object = nullptr;
  if (fate_of(function) == Fate::Succeeds) {
    object = real(arguments..., status);
  } else if (status != nullptr) {
    *status = refusal_status;
  }
  if (object != nullptr) add_reference(kind_of<decltype(object)>, object);
  return object;
}

template <class Real, class Object>
cl_int retain(const char* function, Real real, Object object) {
  if (fate_of(function, Role::Counting) != Fate::Succeeds) return refusal_status;
  // Only a sub-device has a count, and nothing makes one.
  if constexpr (std::is_same_v<Object, cl_device_id>) {
    demand(!seems_old(object), "a driver from before OpenCL 1.2 has no clRetainDevice");
  } else {
    add_reference(kind_of<Object>, object);
  }
  return real(object);
}

template <class Real, class Object>
cl_int release(const char* function, Real real, Object object) {
  const bool is_refused = fate_of(function, Role::Counting) != Fate::Succeeds;
  if constexpr (!std::is_same_v<Object, cl_device_id>) {
    if (is_refused) {
      excuse_reference(kind_of<Object>, object);
    } else if (object != nullptr && drop_reference(kind_of<Object>, object)) {
      if constexpr (requires { shim::forget(object); }) shim::forget(object);
      if constexpr (std::is_same_v<Object, cl_mem>) forget_shadow(object);
    }
  }
  return is_refused ? refusal_status : real(object);
}

}  // namespace

#define PASS(function, ...) pass(#function, REAL(function), __VA_ARGS__)
#define CREATE(function, ...) create(#function, REAL(function), status, __VA_ARGS__)
#define COUNTED(Name, Object)                                         \
  cl_int clRetain##Name(Object object) {                              \
    return retain("clRetain" #Name, REAL(clRetain##Name), object);    \
  }                                                                   \
  cl_int clRelease##Name(Object object) {                             \
    return release("clRelease" #Name, REAL(clRelease##Name), object); \
  }
#define QUERY(function, Object)                                                            \
  cl_int function(Object object, cl_uint name, size_t size, void* value, size_t* needed) { \
    return PASS(function, object, name, size, value, needed);                              \
  }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): headers differ in the names.

COUNTED(Device, cl_device_id)
COUNTED(Context, cl_context)
COUNTED(CommandQueue, cl_command_queue)
COUNTED(MemObject, cl_mem)
COUNTED(Program, cl_program)
COUNTED(Kernel, cl_kernel)
COUNTED(Event, cl_event)

QUERY(clGetContextInfo, cl_context)
QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetMemObjectInfo, cl_mem)
QUERY(clGetProgramInfo, cl_program)
QUERY(clGetKernelInfo, cl_kernel)
QUERY(clGetEventProfilingInfo, cl_event)

cl_event clCreateUserEvent(cl_context context, cl_int* status) {
  return CREATE(clCreateUserEvent, context);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void* value, size_t* needed) {
  return PASS(clGetProgramBuildInfo, program, device, name, size, value, needed);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void* value,
                                size_t* needed) {
  const cl_int status = PASS(clGetKernelWorkGroupInfo, kernel, device, name, size, value, needed);
  if (status == CL_SUCCESS && value != nullptr && name == CL_KERNEL_WORK_GROUP_SIZE) {
    auto& limit = *static_cast<size_t*>(value);
    limit = std::min(limit, group_limit());
  }
  return status;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* found) {
  if (char* const names = std::getenv("OCL_ICD_FILENAMES"); names && std::getenv("SHIM_CUTS_NAMES"))
    std::replace(names, names + std::strlen(names), ':', '\0');
  return PASS(clGetPlatformIDs, room, platforms, found);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void* value,
                         size_t* needed) {
  return pass(__func__, get_platform_info, platform, name, size, value, needed);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id* devices, cl_uint* found) {
  return pass(__func__, get_device_ids, platform, type, room, devices, found);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value,
                       size_t* needed) {
  return pass(__func__, get_device_info, device, name, size, value, needed);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void* value,
                      size_t* needed) {
  const cl_int status = PASS(clGetEventInfo, event, name, size, value, needed);
  if (status == CL_SUCCESS && value != nullptr && name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      has_lost({&event, 1})) {
    *static_cast<cl_int*>(value) = loss_status;
  }
  return status;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint number,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* status) {
  if (number > 0) watch(devices[0], "context");
  return CREATE(clCreateContext, properties, number, devices, notify, data);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  return CREATE(clCreateCommandQueue, context, device, properties);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* status) {
  if (size > allocation_limit()) {
    if (status != nullptr) *status = CL_INVALID_BUFFER_SIZE;
    return nullptr;
  }
  cl_mem memory = create(__func__, create_buffer, status, context, flags, size, host);
  const bool is_pinned_host_memory = (flags & CL_MEM_ALLOC_HOST_PTR) != 0;
  if (memory != nullptr && !is_pinned_host_memory) count_allocation(memory, context, size);
  return memory;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* host, cl_int* status) {
  return CREATE(clCreateImage, context, flags, format, description, host);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint number, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  return CREATE(clCreateProgramWithSource, context, number, texts, lengths);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint number,
                                     const cl_device_id* devices, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* verdicts,
                                     cl_int* status) {
  return CREATE(clCreateProgramWithBinary, context, number, devices, lengths, binaries, verdicts);
}

cl_int clBuildProgram(cl_program program, cl_uint number, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
  count("builds");
  if (number > 0) watch(devices[0], "build");
  if (const char* const hold = std::getenv("SHIM_HOLD_BUILDS")) {
    while (access(hold, F_OK) == 0) usleep(10'000);
  }
  const cl_int status = PASS(clBuildProgram, program, number, devices, options, notify, data);
  static std::atomic<int> attempts = 0;
  const char* const lost = std::getenv("SHIM_LOST_BUILDS");
  return lost != nullptr && attempts++ < std::stoi(lost) ? CL_BUILD_PROGRAM_FAILURE : status;
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  return CREATE(clCreateKernel, program, name);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  note_argument(kernel, index, size, value);
  return PASS(clSetKernelArg, kernel, index, size, value);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
