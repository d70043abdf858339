bulkhead_tests(. USES host_server mods_arena_mapbuilder tests_crowd tests_harness)
