add_executable(confine_probe probe/main.cpp probe/files.cpp probe/network.cpp probe/process.cpp)
target_link_libraries(confine_probe PRIVATE gameproc_sandbox ipc_launch ${CMAKE_DL_LIBS})
target_compile_options(confine_probe PRIVATE -O0)
set_target_properties(confine_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# A mod in miniature, with a library of its own beside it.
add_library(confine_helper SHARED probe/helper.c)
add_library(confine_module MODULE probe/module.c)
target_link_libraries(confine_module PRIVATE confine_helper)
set_target_properties(confine_module PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)

bulkhead_tests(. USES host_supervisor)
add_dependencies(integration_confine_tests confine_probe confine_module)
target_compile_definitions(integration_confine_tests PRIVATE
  PROBE_PROGRAM="$<TARGET_FILE:confine_probe>"
  PROBE_MODULE="$<TARGET_FILE:confine_module>"
  PROBE_HELPER="$<TARGET_FILE:confine_helper>")
