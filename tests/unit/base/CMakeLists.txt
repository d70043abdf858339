bulkhead_tests(. USES shared_base)
