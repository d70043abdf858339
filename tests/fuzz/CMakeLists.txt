bulkhead_box(rig USES shared_protocol mods_arena_mapbuilder tests_support)
bulkhead_box(server_rig USES tests_fuzz_rig host_server)
add_library(fuzz_entry OBJECT entry.cpp)
target_link_libraries(fuzz_entry PUBLIC tests_fuzz_rig)
set_target_properties(tests_fuzz_rig tests_fuzz_server_rig fuzz_entry PROPERTIES EXCLUDE_FROM_ALL ON)

add_custom_target(fuzzers)

# fuzz_target(SOURCE USES target...) makes fuzz-NAME of NAME.cpp.
function(fuzz_target source)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  get_filename_component(name ${source} NAME_WE)
  if(BULKHEAD_FUZZ)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${name})
  else()
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${source})  # Never built: it gives the linter a compile command.
  endif()
  target_link_libraries(fuzz-${name} PRIVATE fuzz_entry ${arg_USES})
endfunction()

fuzz_target(targets/bsp.cpp USES shared_world)
fuzz_target(targets/console.cpp USES shared_console shared_formats)
fuzz_target(targets/archive.cpp USES tests_fuzz_server_rig)
fuzz_target(targets/channel.cpp USES tests_fuzz_server_rig)
fuzz_target(targets/game.cpp USES tests_fuzz_server_rig)
fuzz_target(targets/packets.cpp USES tests_fuzz_server_rig)

if(BULKHEAD_CLIENT)
  fuzz_target(client/cinematic.cpp USES host_client_cinematic tests_client_fakes tests_client_sound_encoders)
  fuzz_target(client/sound.cpp USES host_client_sound tests_client_fakes tests_client_sound_encoders)
  fuzz_target(client/image.cpp USES renderer_assets)
  fuzz_target(client/model.cpp USES renderer_assets renderer_world)
  fuzz_target(client/layout.cpp USES host_client_hud tests_client_fakes)
  fuzz_target(client/server_status.cpp USES host_client_menu)
endif()

if(NOT BULKHEAD_FUZZ)
  return()
endif()

# What only makes seeds, or is linked but never reached, is compiled the quick way.
set(plain -O0 -fno-sanitize=all)
foreach(box mods_arena_mapbuilder tests_support ipc_schema)
  target_compile_options(${box} PRIVATE ${plain})
endforeach()
file(GLOB unreached ${PROJECT_SOURCE_DIR}/host/supervisor/confine/*.cpp)
set_source_files_properties(${unreached} TARGET_DIRECTORY host_supervisor PROPERTIES COMPILE_OPTIONS "${plain}")

# server_rig/server_rig.cpp defines these files' functions in their place.
set(replaced host/core/net/network.cpp host/supervisor/game_process.cpp)
list(TRANSFORM replaced PREPEND ${PROJECT_SOURCE_DIR}/)
set_source_files_properties(${replaced} TARGET_DIRECTORY host_core PROPERTIES HEADER_FILE_ONLY ON)
