bulkhead_tests(. USES host_core PkgConfig::zip)
