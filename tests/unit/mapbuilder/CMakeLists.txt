bulkhead_tests(. USES mods_arena_mapbuilder shared_world)
