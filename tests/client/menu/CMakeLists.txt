bulkhead_tests(. USES host_client_menu tests_client_fakes)
