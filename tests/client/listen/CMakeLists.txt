test_mod(snoop snoop.c)
bulkhead_tests(. USES host_client_listen tests_harness)
