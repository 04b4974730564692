find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_library(defg STATIC
  base/element_text.cpp
  base/element_type.cpp
  base/half.cpp
  base/host_memory.cpp
  base/numbers.cpp
  base/sizes.cpp
  device/build_log.cpp
  device/device.cpp
  device/device_memory.cpp
  device/discovery.cpp
  device/opencl.cpp
  device/session.cpp
  device/settings.cpp
  folds/device_fold.cpp
  folds/fold.cpp
  folds/total.cpp
  planning/balancer.cpp
  planning/cutting.cpp
  planning/device_choice.cpp
  planning/residency.cpp
  planning/span_set.cpp
  planning/work_groups.cpp
  program/buffer.cpp
  program/kernel.cpp
  program/launcher.cpp
  program/run.cpp
  program/statements.cpp
  slices/combining.cpp
  slices/operand.cpp
  slices/pipeline.cpp
  slices/schedule.cpp
  slices/sliced_kernel.cpp
  slices/staging.cpp
  slices/verification.cpp
  storage/host_traffic.cpp
  storage/pattern.cpp
  storage/piece.cpp
  storage/storage.cpp
  storage/storage_copy.cpp)
embed_file(defg "${PROJECT_SOURCE_DIR}/kernels/defg/fold.cl" defg::rt fold_kernels)
target_include_directories(defg
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE .)
target_compile_features(defg PUBLIC cxx_std_20)
target_link_libraries(defg PRIVATE OpenCL::OpenCL Threads::Threads fmt::fmt)

add_subdirectory(io)

add_library(defg_command STATIC command/command.cpp command/flags.cpp)
target_include_directories(defg_command PRIVATE .)
target_include_directories(defg_command SYSTEM PRIVATE "${CLI11_INCLUDE_DIR}")
target_link_libraries(defg_command PUBLIC defg_io PRIVATE fmt::fmt)
# CLI11 runs once, and would otherwise be most of every program's size.
set_source_files_properties(command/flags.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)

foreach(library IN ITEMS defg defg_io defg_command)
  add_library(DEFG::${library} ALIAS ${library})
endforeach()

# What the three libraries need, for `defgc build` and for pkg-config.
list(JOIN DEFG_IMAGE_LDFLAGS " " image_flags)
set(DEFG_DEPENDENCY_FLAGS "${image_flags} ${OpenCL_LIBRARY} $<TARGET_LINKER_FILE:fmt::fmt> -pthread"
  PARENT_SCOPE)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include/defg"
  "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}/defg" SYMBOLIC)
