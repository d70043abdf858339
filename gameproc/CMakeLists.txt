bulkhead_box(sandbox USES shared_base ipc_launch CapnProto::kj PkgConfig::seccomp)
