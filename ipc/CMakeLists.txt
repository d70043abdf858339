bulkhead_box(launch)
bulkhead_box(memory USES shared_abi shared_base CapnProto::kj)

set(CAPNPC_SRC_PREFIX ${PROJECT_SOURCE_DIR})
set(CAPNPC_OUTPUT_DIR ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
capnp_generate_cpp(schema_source schema_header rpc/game.capnp rpc/journal.capnp rpc/client.capnp)
add_library(ipc_schema STATIC ${schema_source})
target_include_directories(ipc_schema SYSTEM PUBLIC ${CAPNPC_OUTPUT_DIR})
target_link_libraries(ipc_schema PUBLIC CapnProto::capnp-rpc)

bulkhead_box(rpc USES ipc_schema ipc_memory shared_console shared_protocol)
