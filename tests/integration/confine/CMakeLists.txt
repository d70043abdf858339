add_subdirectory(probe)

bulkhead_tests(. USES host_supervisor)
add_dependencies(integration_confine_tests confine_probe confine_module)
target_compile_definitions(integration_confine_tests PRIVATE PROBE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/probe")

# All of them again, with a 32-bit probe.
if(TARGET bulkhead-gameproc32)
  add_dependencies(integration_confine_tests bulkhead-gameproc32)
  gtest_discover_tests(integration_confine_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX I386.
    PROPERTIES TIMEOUT 300 ENVIRONMENT BULKHEAD_PROBE_FOLDER=${BULKHEAD_I386_DIR}/tests/integration/confine/probe)
endif()
