bulkhead_tests(. USES tests_harness PROPERTIES RUN_SERIAL TRUE)  # Its limits are in real milliseconds.
target_compile_definitions(integration_kit_tests PRIVATE C_COMPILER="${CMAKE_C_COMPILER}")
if(TARGET bulkhead-gameproc32)
  add_dependencies(integration_kit_tests bulkhead-gameproc32)
endif()
