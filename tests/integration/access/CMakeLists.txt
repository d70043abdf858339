bulkhead_tests(. USES tests_harness host_server)
