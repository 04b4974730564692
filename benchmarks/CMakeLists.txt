# Each benchmark is a DEFG program whose host functions also run its peer. ./run prints the table.

find_package(OpenCL REQUIRED)
set(kernels "${PROJECT_SOURCE_DIR}/kernels")

# The plain hosts carry the same kernel files as the DEFG programs, so both run from anywhere.
set(kernel_text "")
foreach(file IN ITEMS "${kernels}/bfs_two_kernel.cl" "${kernels}/floyd_warshall.cl"
    "${kernels}/sobel.cl" "${kernels}/sobel_rgba.cl"
    "${CMAKE_CURRENT_SOURCE_DIR}/stencil/stencil.cl")
  get_filename_component(name "${file}" NAME_WE)
  file(READ "${file}" text)
  string(APPEND kernel_text "inline constexpr const char* ${name} = R\"kernel(${text})kernel\";\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
endforeach()
configure_file(harness/kernel_text.hpp.in kernel_text.hpp @ONLY)

add_library(bench_harness STATIC harness/devices.cpp)
target_include_directories(bench_harness
  PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(bench_harness PUBLIC DEFG::defg OpenCL::OpenCL PRIVATE fmt::fmt)

add_custom_target(benchmarks)

function(add_benchmark name program host_source)
  add_defg_program(bench_${name} SOURCE ${program} HOST_SOURCES ${host_source}
    KERNEL_DIRS "${kernels}" OPTIONS -Werror)
  target_link_libraries(bench_${name} PRIVATE bench_harness)
  add_dependencies(benchmarks bench_${name})
endfunction()

add_benchmark(sobel sobel/whole/sobel.defg sobel/sobel.cpp)
add_benchmark(floyd_warshall floyd_warshall/floyd_warshall.defg floyd_warshall/floyd_warshall.cpp)
add_benchmark(bfs bfs/bfs.defg bfs/bfs.cpp)
add_benchmark(sobel_sliced sobel/sliced/sobel.defg sobel/sobel.cpp)
add_benchmark(stencil stencil/stencil.defg stencil/stencil.cpp)
add_benchmark(reduce_scan reduce_scan/reduce_scan.defg reduce_scan/reduce_scan.cpp)

# A benchmark fails when a result is wrong, and never because of a time.
function(add_smoke_test name benchmark)
  if(DEFG_BUILD_TESTS AND TARGET bench_${benchmark})
    add_test(NAME benchmark.${name} COMMAND bench_${benchmark} --warmups 1 --rounds 2 ${ARGN})
    # Shared memory would hide a missing transfer.
    set_tests_properties(benchmark.${name} PROPERTIES ENVIRONMENT DEFG_ZERO_COPY=0)
  endif()
endfunction()

add_smoke_test(sobel_grey sobel --size 67)
add_smoke_test(sobel_rgba sobel --size 67 --channels 4)
add_smoke_test(floyd_warshall floyd_warshall --size 37)
add_smoke_test(bfs bfs --size 1009)
add_smoke_test(sobel_sliced sobel_sliced --size 67)
add_smoke_test(stencil stencil --size 67 --steps 5)
add_smoke_test(reduce_scan reduce_scan --size 10007 --repeats 2)
