pkg_check_modules(egl REQUIRED IMPORTED_TARGET egl)
bulkhead_tests(. USES renderer_gl mods_arena_mapbuilder tests_client_fakes PkgConfig::egl)
