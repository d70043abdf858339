bulkhead_box(sandbox USES shared_base ipc_launch CapnProto::kj PkgConfig::seccomp)
bulkhead_box(module USES ipc_rpc ipc_memory shared_world shared_movement shared_protocol ${CMAKE_DL_LIBS})

add_executable(bulkhead-gameproc main.cpp)
target_link_libraries(bulkhead-gameproc PRIVATE gameproc_module gameproc_sandbox)
# Some mods use libm without linking it, and expect the engine to have it loaded.
target_link_options(bulkhead-gameproc PRIVATE LINKER:--push-state,--no-as-needed,-lm,--pop-state)
