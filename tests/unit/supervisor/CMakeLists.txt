bulkhead_tests(. USES host_supervisor)
