bulkhead_box(core USES ipc_memory shared_formats shared_console shared_protocol CapnProto::kj-async PkgConfig::uv PkgConfig::zip)
bulkhead_box(supervisor USES host_core ipc_launch ipc_rpc PkgConfig::seccomp PkgConfig::zstd)
bulkhead_box(server USES host_supervisor shared_world ${BULKHEAD_LIBMD})
target_compile_definitions(host_server PUBLIC BULKHEAD_VERSION="${PROJECT_VERSION}")
# The client's end of the protocol is built without the client too, for the players of a check.
bulkhead_box(client/session USES shared_protocol shared_console shared_world shared_movement)
bulkhead_box(check USES host_server host_client_session)
add_subdirectory(monitor)
add_subdirectory(daemon)
