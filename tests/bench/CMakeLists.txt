add_executable(bench-reload reload.cpp)
target_link_libraries(bench-reload PRIVATE tests_harness)
set_target_properties(bench-reload PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
