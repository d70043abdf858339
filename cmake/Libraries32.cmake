# What Libraries.cmake is to the rest, for bulkhead-gameproc32. All but the C and C++ libraries are linked statically,
# so that the program runs with libc6-i386 and lib32stdc++6, which need no second architecture in the package manager.
function(bulkhead_archive target name)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -m32 -print-file-name=lib${name}.a
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  add_library(${target} STATIC IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${path} INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()

bulkhead_archive(CapnProto::kj kj)
bulkhead_archive(CapnProto::kj-async kj-async CapnProto::kj)
bulkhead_archive(CapnProto::capnp capnp CapnProto::kj)
bulkhead_archive(CapnProto::capnp-rpc capnp-rpc CapnProto::capnp CapnProto::kj-async)
bulkhead_archive(PkgConfig::seccomp seccomp)
set(BULKHEAD_XXHASH -l:libxxhash.a)
set(BULKHEAD_LIBMD -l:libmd.a)

add_library(fmt::fmt INTERFACE IMPORTED)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)  # Debian has no archive of it.

find_program(CAPNP_EXECUTABLE capnp REQUIRED)
find_program(CAPNPC_CXX_EXECUTABLE capnpc-c++ REQUIRED)
find_path(CAPNP_INCLUDE_DIRECTORY capnp/c++.capnp REQUIRED)
include(${CapnProto_DIR}/CapnProtoMacros.cmake)
