# Loading Cap'n Proto's shared libraries takes each program over a millisecond, and both wait for that before a map is
# up. So where there are archives beside them, those are linked.
option(BULKHEAD_STATIC_CAPNP "Link Cap'n Proto statically, where that is possible" ON)
if(NOT BULKHEAD_STATIC_CAPNP OR BULKHEAD_SANITIZE)
  return()
endif()

# Each with those that it needs.
foreach(names "kj" "kj-async;kj" "kj-http;kj-async" "capnp;kj" "capnp-rpc;capnp;kj-async")
  list(POP_FRONT names name)
  get_target_property(shared CapnProto::${name} IMPORTED_LOCATION)
  cmake_path(REPLACE_FILENAME shared lib${name}.a OUTPUT_VARIABLE archive)
  if(shared AND EXISTS ${archive})
    list(TRANSFORM names PREPEND CapnProto::)
    set_target_properties(CapnProto::${name} PROPERTIES IMPORTED_LOCATION ${archive} INTERFACE_LINK_LIBRARIES "${names}")
  endif()
endforeach()

if(NOT CapnProto_VERSION VERSION_LESS 1)
  target_link_libraries(CapnProto::kj-http INTERFACE ZLIB::ZLIB)  # For WebSockets.
endif()
