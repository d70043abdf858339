bulkhead_tests(. USES tests_harness host_server)
target_compile_definitions(integration_reload_tests PRIVATE
  C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}" SCAFFOLD_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  SDK_INCLUDE_DIR="${PROJECT_SOURCE_DIR}/mods/sdk/include" ARENA_BASEDIR="${BULKHEAD_DATA_DIR}")

# The bundled game, with every function and variable somewhere else.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/mods/arena/game/*.c)
list(REVERSE sources)
test_mod(arena_relinked ${sources})
target_compile_options(test_mod_arena_relinked PRIVATE -g)
target_link_libraries(test_mod_arena_relinked PRIVATE m)
