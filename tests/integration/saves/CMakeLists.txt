test_mod(keeper keeper.c)
test_mod(keeper_other keeper.c DEFINE KEEPER_OTHER)
bulkhead_tests(. USES tests_harness host_server)
target_compile_definitions(integration_saves_tests PRIVATE BULKHEAD_SAMPLE="${CMAKE_CURRENT_SOURCE_DIR}/version1.save")
