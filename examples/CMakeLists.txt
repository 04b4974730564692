set(kernels "${PROJECT_SOURCE_DIR}/kernels")

add_defg_program(sobel SOURCE sobel/sobel.defg KERNEL_DIRS "${kernels}" OPTIONS -Werror)
add_defg_program(floyd_warshall SOURCE floyd_warshall/floyd_warshall.defg
  HOST_SOURCES floyd_warshall/read_arcs.cpp KERNEL_DIRS "${kernels}" OPTIONS -Werror)
add_defg_program(test_picture SOURCE test_picture/test_picture.defg KERNEL_DIRS "${kernels}"
  OPTIONS -Werror)
add_defg_program(heat SOURCE heat/heat.defg KERNEL_DIRS "${kernels}" OPTIONS -Werror)
add_defg_program(histogram SOURCE histogram/histogram.defg KERNEL_DIRS "${kernels}" OPTIONS -Werror)
