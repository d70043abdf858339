bulkhead_tests(. USES tests_harness host_monitor CapnProto::capnp-json)
