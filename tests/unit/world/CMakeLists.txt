bulkhead_tests(. USES shared_world mods_arena_mapbuilder)
target_include_directories(unit_world_tests PRIVATE ../formats)
