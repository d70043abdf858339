bulkhead_tests(. USES mods_sdk mods_arena_generator shared_world)
add_dependencies(unit_content_tests arena)
target_compile_definitions(unit_content_tests PRIVATE
  ARENA_SOURCE_DIR="${PROJECT_SOURCE_DIR}/mods/arena" ARENA_DATA_DIR="${BULKHEAD_DATA_DIR}/arena")
