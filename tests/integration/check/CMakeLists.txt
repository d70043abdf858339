bulkhead_tests(. USES tests_harness)
test_mod(suspect suspect.c)
