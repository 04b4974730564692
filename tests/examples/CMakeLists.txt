add_unit_test(examples
  SOURCES floyd_warshall_test.cpp heat_test.cpp histogram_test.cpp sobel_test.cpp
  LIBRARIES defg_io)
add_dependencies(examples_test floyd_warshall heat histogram sobel test_picture)
set_property(TEST examples APPEND PROPERTY ENVIRONMENT "DEFG_EXAMPLES_DIR=$<TARGET_FILE_DIR:sobel>")
