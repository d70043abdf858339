bulkhead_tests(. USES shared_protocol)
