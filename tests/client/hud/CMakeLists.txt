bulkhead_tests(. USES host_client_hud tests_client_fakes)
