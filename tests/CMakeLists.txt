find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# bulkhead_tests(FOLDER [USES target...] [PROPERTIES ...]) makes one test program of the sources in FOLDER:
# unit/world becomes unit_world_tests.
function(bulkhead_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PROPERTIES")
  get_filename_component(source ${folder} ABSOLUTE)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/tests ${source})
  string(REPLACE "/" "_" name ${path}_tests)
  file(GLOB sources CONFIGURE_DEPENDS ${source}/*.cpp)
  add_executable(${name} ${sources})
  bulkhead_batch(${name})
  target_link_libraries(${name} PRIVATE tests_support GTest::gtest_main GTest::gmock ${arg_USES})
  target_compile_options(${name} PRIVATE -O0)  # Halves the build; the code under test stays optimised.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300 ${arg_PROPERTIES})
endfunction()

bulkhead_box(support USES shared_base)
# Optional material beside the checkout: real maps and the acceptance kit. Tests that need it skip without it.
set(BULKHEAD_MATERIAL_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Holds data/ and kit/, if they are at hand")
target_compile_definitions(tests_support PRIVATE BULKHEAD_MATERIAL_DIR="${BULKHEAD_MATERIAL_DIR}"
  BULKHEAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BULKHEAD_FTEQCC="${BULKHEAD_FTEQCC}")

add_subdirectory(mods)
bulkhead_box(harness USES tests_support shared_protocol shared_console mods_arena_mapbuilder CapnProto::kj)
target_compile_options(tests_harness PRIVATE -O0)
target_compile_definitions(tests_harness PUBLIC
  BULKHEAD_SERVER="$<TARGET_FILE:bulkhead-server>" BULKHEAD_TEST_MODS="${PROJECT_BINARY_DIR}/tests/mods")
add_dependencies(tests_harness bulkhead-server test_mods arena)

bulkhead_box(crowd USES tests_support host_server)
target_compile_definitions(tests_crowd PUBLIC BULKHEAD_DATA_DIR="${BULKHEAD_DATA_DIR}")
add_dependencies(tests_crowd arena)

file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt integration/*/CMakeLists.txt)
if(BULKHEAD_CLIENT)
  bulkhead_box(client/fakes USES tests_support renderer_api host_client_sound)
  bulkhead_box(client/workshop USES tests_client_fakes host_client_module mods_arena_mapbuilder)
  target_compile_definitions(tests_client_workshop INTERFACE BULKHEAD_GAME_PROCESS="$<TARGET_FILE:bulkhead-gameproc>")
  add_dependencies(tests_client_workshop bulkhead-gameproc)
  file(GLOB client_suites CONFIGURE_DEPENDS client/*/CMakeLists.txt)
  list(APPEND suites ${client_suites})
endif()
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(bench)
add_subdirectory(fuzz)
