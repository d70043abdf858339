bulkhead_box(core USES ipc_memory shared_formats shared_console shared_protocol CapnProto::kj-async PkgConfig::uv PkgConfig::zip)
bulkhead_box(supervisor USES host_core ipc_launch ipc_rpc PkgConfig::seccomp)
