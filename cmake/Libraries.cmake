# Every library comes from the system. The `run` script lists the packages that provide them.
find_package(PkgConfig REQUIRED)
find_package(CapnProto CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
include(cmake/StaticCapnProto.cmake)
find_package(fmt CONFIG REQUIRED)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv>=1.44.2)

# For a library that dlopen loads when it is needed. Sets the variable to the name that the library gives itself.
function(find_soname variable library)
  execute_process(COMMAND objdump --private-headers ${library} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" name "${headers}")
  set(${variable} ${name} PARENT_SCOPE)
endfunction()

pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
find_soname(BULKHEAD_LIBZIP ${pkgcfg_lib_zip_zip})
pkg_check_modules(edit REQUIRED libedit)
find_soname(BULKHEAD_LIBEDIT ${pkgcfg_lib_edit_edit})
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(dw REQUIRED libdw)  # Loaded when a backtrace needs it.
# Static, because mods have functions of the same names (MD5Init) that a shared library's would take the place of.
find_library(BULKHEAD_XXHASH libxxhash.a REQUIRED)
find_library(BULKHEAD_LIBMD libmd.a REQUIRED)

if(BULKHEAD_CLIENT)
  pkg_check_modules(sdl REQUIRED IMPORTED_TARGET sdl2)
  pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
  pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libturbojpeg)
  pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)
  pkg_check_modules(vorbis REQUIRED IMPORTED_TARGET vorbis ogg)
  pkg_check_modules(vorbisenc REQUIRED IMPORTED_TARGET vorbisenc)  # For tests.
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
  pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
  find_package(glm CONFIG REQUIRED)
endif()
