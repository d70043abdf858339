bulkhead_tests(. USES host_client_app mods_arena_mapbuilder)
