find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_library(defg STATIC
  base/element_type.cpp
  base/half.cpp
  base/host_memory.cpp)
target_include_directories(defg
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE .)
target_compile_features(defg PUBLIC cxx_std_20)
target_link_libraries(defg PRIVATE OpenCL::OpenCL Threads::Threads fmt::fmt)

add_subdirectory(io)
