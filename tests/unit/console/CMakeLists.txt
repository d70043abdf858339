bulkhead_tests(. USES shared_console)
