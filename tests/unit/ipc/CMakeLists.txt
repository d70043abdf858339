bulkhead_tests(. USES ipc_memory ipc_rpc)
