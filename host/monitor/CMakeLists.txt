bulkhead_box(. USES host_server CapnProto::kj-http)
