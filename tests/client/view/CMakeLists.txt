bulkhead_tests(. USES host_client_view tests_client_fakes)
