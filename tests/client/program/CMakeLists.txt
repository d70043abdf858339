bulkhead_tests(. USES tests_harness tests_client_sound_encoders shared_media)
target_compile_definitions(client_program_tests PRIVATE BULKHEAD_CLIENT_PROGRAM="$<TARGET_FILE:bulkhead>"
  BULKHEAD_EXAMPLE_CGAME="$<TARGET_FILE:speedometer>")
add_dependencies(client_program_tests bulkhead speedometer)
