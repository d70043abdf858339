bulkhead_tests(. USES tests_harness PROPERTIES RUN_SERIAL TRUE)  # Its limits are in real milliseconds.
