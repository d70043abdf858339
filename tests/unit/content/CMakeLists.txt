bulkhead_tests(. USES mods_sdk shared_abi)
