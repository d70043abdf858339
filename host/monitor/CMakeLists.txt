bulkhead_box(. USES host_server)
