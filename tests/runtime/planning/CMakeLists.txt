add_unit_test(planning SOURCES devices_test.cpp spans_test.cpp LIBRARIES defg)
target_include_directories(planning_test PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
