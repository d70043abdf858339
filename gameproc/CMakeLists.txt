bulkhead_box(sandbox USES shared_base CapnProto::kj PkgConfig::seccomp)
