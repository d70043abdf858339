bulkhead_tests(. USES tests_harness host_journal host_client_session)
target_compile_definitions(integration_protocol_tests PRIVATE BULKHEAD_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
