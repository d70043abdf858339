file(GLOB targets CONFIGURE_DEPENDS targets/*.cpp)
bulkhead_box(rig USES host_server mods_arena_mapbuilder tests_support)
set_target_properties(tests_fuzz_rig PROPERTIES EXCLUDE_FROM_ALL ON)

if(NOT BULKHEAD_FUZZ)
  # Never built: it gives the linter these files' compile commands.
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL entry.cpp ${targets})
  target_link_libraries(fuzz_sources PRIVATE tests_fuzz_rig)
  return()
endif()

# What only makes seeds, or is linked but never reached, is compiled the quick way.
set(plain -O0 -fno-sanitize=all)
foreach(box mods_arena_mapbuilder tests_support ipc_schema)
  target_compile_options(${box} PRIVATE ${plain})
endforeach()
file(GLOB unreached ${PROJECT_SOURCE_DIR}/host/supervisor/confine/*.cpp)
set_source_files_properties(${unreached} TARGET_DIRECTORY host_supervisor PROPERTIES COMPILE_OPTIONS "${plain}")

# rig/server_rig.cpp defines these files' functions in their place.
set(replaced host/core/net/network.cpp host/supervisor/game_process.cpp)
list(TRANSFORM replaced PREPEND ${PROJECT_SOURCE_DIR}/)
set_source_files_properties(${replaced} TARGET_DIRECTORY host_core PROPERTIES HEADER_FILE_ONLY ON)

add_library(fuzz_entry OBJECT entry.cpp)
target_link_libraries(fuzz_entry PUBLIC tests_fuzz_rig)

add_custom_target(fuzzers)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE fuzz_entry)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
