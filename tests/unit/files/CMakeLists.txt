bulkhead_tests(. USES host_core)
