bulkhead_tests(. USES host_supervisor)
target_compile_definitions(unit_supervisor_tests PRIVATE BULKHEAD_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
