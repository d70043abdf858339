bulkhead_tests(. USES shared_formats mods_arena_mapbuilder)
