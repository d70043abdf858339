bulkhead_tests(. USES tests_client_workshop gameproc_csqc mods_sdk)
bulkhead_add_cgame(test_cgame native.c)
target_compile_definitions(client_module_tests PRIVATE BULKHEAD_TEST_CGAME="$<TARGET_FILE:test_cgame>")
add_dependencies(client_module_tests test_cgame)
