bulkhead_box(core USES ipc_memory shared_formats shared_console shared_protocol CapnProto::kj-async PkgConfig::uv PkgConfig::zip)
bulkhead_box(supervisor USES host_core ipc_launch ipc_rpc PkgConfig::seccomp PkgConfig::zstd)
bulkhead_box(server USES host_supervisor shared_world ${BULKHEAD_LIBMD})
target_compile_definitions(host_server PUBLIC BULKHEAD_VERSION="${PROJECT_VERSION}")

add_executable(bulkhead-server server/main.cpp)
target_link_libraries(bulkhead-server PRIVATE host_server)
add_dependencies(bulkhead-server bulkhead-gameproc)
