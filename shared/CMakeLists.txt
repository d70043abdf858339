bulkhead_box(base USES fmt::fmt ${BULKHEAD_XXHASH})
set_source_files_properties(base/hash_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2 SKIP_UNITY_BUILD_INCLUSION ON)
bulkhead_box(math)
bulkhead_box(abi USES shared_math)

bulkhead_box(formats USES shared_base shared_abi ${BULKHEAD_LIBMD})
bulkhead_box(world USES shared_formats)
# Most of a mod's frame is spent here.
target_compile_options(shared_world PRIVATE $<$<CONFIG:Release>:-O3>)
bulkhead_box(movement USES shared_abi)

bulkhead_box(console USES shared_base shared_abi)
bulkhead_box(protocol USES shared_base shared_abi ${BULKHEAD_LIBMD})
bulkhead_box(prediction USES shared_world shared_movement shared_protocol)
if(NOT BULKHEAD_I386)
  bulkhead_box(deflate USES shared_base ZLIB::ZLIB)
endif()

if(BULKHEAD_CLIENT)
  bulkhead_box(media USES shared_base shared_abi PkgConfig::stb PkgConfig::jpeg PkgConfig::png PkgConfig::vorbis)
endif()
