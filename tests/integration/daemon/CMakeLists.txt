bulkhead_tests(. USES tests_harness host_daemon)
target_compile_definitions(integration_daemon_tests PRIVATE BULKHEAD_REFERENCE="${PROJECT_SOURCE_DIR}/docs/reference.md")
add_custom_target(reference VERBATIM COMMAND ${CMAKE_COMMAND} -E env BULKHEAD_WRITE_REFERENCE=1
                  $<TARGET_FILE:integration_daemon_tests> --gtest_filter=ReferenceTest.*)
