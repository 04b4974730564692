find_package(OpenCL REQUIRED)

# It takes only OpenCL's headers: the calls go on to whichever loader the program has.
add_library(opencl_shim MODULE opencl_shim.cpp)
target_include_directories(opencl_shim SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(opencl_shim PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(opencl_shim PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
