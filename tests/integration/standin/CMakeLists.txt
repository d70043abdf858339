add_executable(standin program/main.cpp program/tricks.cpp)
target_link_libraries(standin PRIVATE gameproc_sandbox ipc_launch ipc_memory ipc_rpc tests_support)
target_compile_options(standin PRIVATE -O0)
set_target_properties(standin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

bulkhead_tests(. USES tests_harness)
add_dependencies(integration_standin_tests standin)
target_compile_definitions(integration_standin_tests PRIVATE STANDIN_PROGRAM="$<TARGET_FILE:standin>")
