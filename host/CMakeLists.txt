bulkhead_box(core USES shared_formats shared_console CapnProto::kj-async PkgConfig::uv PkgConfig::zip)
bulkhead_box(supervisor USES host_core ipc_launch PkgConfig::seccomp)
