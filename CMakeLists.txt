cmake_minimum_required(VERSION 3.25)
project(Bulkhead VERSION 0.1.0 LANGUAGES C CXX)

option(BULKHEAD_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BULKHEAD_FUZZ "Instrument for libFuzzer, which takes Clang" OFF)
option(BULKHEAD_CLIENT "Build the client, which needs SDL and OpenGL" ON)
option(BULKHEAD_UNITY "Compile the sources of each box and test program in batches" OFF)
option(BUILD_TESTING "Build the tests" ON)

include(cmake/Compiler.cmake)
include(cmake/Box.cmake)

# The second configuration that cmake/GameProcess32.cmake makes.
if(BULKHEAD_I386)
  include(cmake/Libraries32.cmake)
  add_subdirectory(shared EXCLUDE_FROM_ALL)
  add_subdirectory(ipc EXCLUDE_FROM_ALL)
  add_subdirectory(gameproc)
  set_target_properties(bulkhead-gameproc PROPERTIES OUTPUT_NAME bulkhead-gameproc32)
  if(BUILD_TESTING)
    add_subdirectory(tests/integration/confine/probe)
  endif()
  return()
endif()

include(cmake/Libraries.cmake)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The server looks for the bundled game here, relative to itself.
set(BULKHEAD_DATA_DIR ${PROJECT_BINARY_DIR}/share/bulkhead)

add_subdirectory(shared)
add_subdirectory(ipc)
add_subdirectory(gameproc)
add_subdirectory(host)
if(BULKHEAD_CLIENT)
  add_subdirectory(renderer)
  add_subdirectory(host/client)
endif()
add_subdirectory(mods)
include(cmake/GameProcess32.cmake)
include(cmake/Packages.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
