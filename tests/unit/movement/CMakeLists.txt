bulkhead_tests(. USES shared_movement shared_world mods_arena_mapbuilder)
