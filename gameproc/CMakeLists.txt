# The unbatched boxes define functions of the C library or a sanitizer, which must be linked only where they are meant.
bulkhead_box(sandbox UNBATCHED USES shared_base ipc_launch CapnProto::kj PkgConfig::seccomp)
bulkhead_box(checkpoint UNBATCHED USES gameproc_sandbox ipc_memory ${CMAKE_DL_LIBS})
bulkhead_box(autopsy USES ipc_memory ipc_launch)
bulkhead_box(symbols USES shared_base ${CMAKE_DL_LIBS})
bulkhead_box(heap UNBATCHED USES shared_base ${CMAKE_DL_LIBS})
bulkhead_box(image UNBATCHED USES gameproc_heap gameproc_symbols ipc_launch shared_abi CapnProto::kj)
bulkhead_box(reload USES gameproc_image)
bulkhead_box(module
  USES gameproc_checkpoint gameproc_autopsy gameproc_reload ipc_rpc shared_world shared_movement shared_protocol)

# These stand in for the C library's functions. A sanitizer calls them before it is ready, and dlopen needs its tail
# call in every build.
set_source_files_properties(heap/allocations.cpp image/loader_calls.cpp
  PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
set_property(SOURCE image/loader_calls.cpp APPEND PROPERTY COMPILE_OPTIONS ${BULKHEAD_TAIL_CALLS})

add_executable(bulkhead-gameproc main.cpp)
target_link_libraries(bulkhead-gameproc PRIVATE gameproc_module gameproc_sandbox)
# Client modules have the client's own word size.
if(NOT BULKHEAD_I386)
  bulkhead_box(quakec USES shared_base shared_math)
  bulkhead_box(csqc USES gameproc_quakec ipc_rpc shared_prediction ${CMAKE_DL_LIBS})
  target_link_libraries(bulkhead-gameproc PRIVATE gameproc_csqc)
  target_compile_definitions(bulkhead-gameproc PRIVATE BULKHEAD_RUNS_CLIENT_MODULES)
endif()
# Nothing here refers to it, so it must be named to be linked at all.
target_link_options(bulkhead-gameproc PRIVATE
  LINKER:--undefined=bulkhead_get_extension,--export-dynamic-symbol=bulkhead_get_extension)
# Some mods use libm without linking it, and expect the engine to have it loaded.
target_link_options(bulkhead-gameproc PRIVATE LINKER:--push-state,--no-as-needed,-lm,--pop-state)
