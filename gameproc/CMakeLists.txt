bulkhead_box(sandbox USES shared_base ipc_launch CapnProto::kj PkgConfig::seccomp)
bulkhead_box(checkpoint USES gameproc_sandbox ipc_memory ${CMAKE_DL_LIBS})
bulkhead_box(autopsy USES ipc_memory ${CMAKE_DL_LIBS})
bulkhead_box(module USES gameproc_checkpoint gameproc_autopsy ipc_rpc shared_world shared_movement shared_protocol)

add_executable(bulkhead-gameproc main.cpp)
target_link_libraries(bulkhead-gameproc PRIVATE gameproc_module gameproc_sandbox)
# Some mods use libm without linking it, and expect the engine to have it loaded.
target_link_options(bulkhead-gameproc PRIVATE LINKER:--push-state,--no-as-needed,-lm,--pop-state)
