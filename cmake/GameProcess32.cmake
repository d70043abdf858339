# bulkhead-gameproc32, for mods that were built for i386. A build has one set of libraries, so this one configures the
# project a second time, in i386/, with BULKHEAD_I386 on. The target bulkhead-gameproc32 exists only if that can be done.
include(ExternalProject)

set(BULKHEAD_GAMEPROC32 AUTO CACHE STRING "Build bulkhead-gameproc32: ON, OFF, or AUTO for wherever that is possible")
set_property(CACHE BULKHEAD_GAMEPROC32 PROPERTY STRINGS AUTO ON OFF)

# Sets `obstacle` to why it cannot be built, or to nothing. The answer is not cached, since packages come and go.
function(bulkhead_find_i386_obstacle)
  set(obstacle "" PARENT_SCOPE)
  if(BULKHEAD_SANITIZE OR BULKHEAD_FUZZ)
    set(obstacle "it is not built under sanitizers or for fuzzing" PARENT_SCOPE)
    return()
  endif()
  set(CMAKE_CXX_FLAGS -m32)
  try_compile(links SOURCE_FROM_CONTENT i386.cpp "#include <cerrno>\nint main() { return errno; }\n"
    LINK_LIBRARIES -l:libcapnp-rpc.a -l:libseccomp.a -l:libxxhash.a -l:libmd.a NO_CACHE)
  if(NOT links)
    set(obstacle "it needs g++-multilib and libraries for i386, which `./run build32` installs" PARENT_SCOPE)
  endif()
endfunction()

if(BULKHEAD_GAMEPROC32)
  bulkhead_find_i386_obstacle()
else()
  set(obstacle "BULKHEAD_GAMEPROC32 is off")
endif()
if(obstacle AND BULKHEAD_GAMEPROC32 AND NOT BULKHEAD_GAMEPROC32 STREQUAL AUTO)
  message(FATAL_ERROR "BULKHEAD_GAMEPROC32 is on, but ${obstacle}")
elseif(obstacle)
  message(STATUS "32-bit mods: no, ${obstacle}")
  return()
endif()
message(STATUS "32-bit mods: yes")

set(BULKHEAD_I386_DIR ${PROJECT_BINARY_DIR}/i386)
set(settings -DBULKHEAD_I386=ON -DBULKHEAD_CLIENT=OFF -DCMAKE_C_FLAGS=-m32 "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} -m32")
foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_EXE_LINKER_FLAGS
    CMAKE_RUNTIME_OUTPUT_DIRECTORY CapnProto_DIR BULKHEAD_UNITY BUILD_TESTING)
  list(APPEND settings "-D${name}=${${name}}")
endforeach()
ExternalProject_Add(bulkhead-gameproc32
  SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${BULKHEAD_I386_DIR} PREFIX ${PROJECT_BINARY_DIR}/CMakeFiles/i386
  CMAKE_ARGS ${settings} BUILD_ALWAYS ON BUILD_BYPRODUCTS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bulkhead-gameproc32
  INSTALL_COMMAND "")
