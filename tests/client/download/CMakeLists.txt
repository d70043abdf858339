bulkhead_tests(. USES host_client_download mods_arena_mapbuilder PkgConfig::zip)
