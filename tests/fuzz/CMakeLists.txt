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
fuzz_target(targets/archive.cpp USES host_core PkgConfig::zip)
# A batch of the server's sources brings the Server along, which needs the rig's stand-ins.
fuzz_target(targets/savegame.cpp USES "$<LINK_LIBRARY:WHOLE_ARCHIVE,tests_fuzz_server_rig>")
fuzz_target(targets/journal.cpp USES host_journal "$<LINK_LIBRARY:WHOLE_ARCHIVE,tests_fuzz_server_rig>")
fuzz_target(targets/fragments.cpp USES shared_protocol)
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
  fuzz_target(client/server.cpp USES host_client_play tests_client_fakes)
  fuzz_target(client/quakec.cpp USES gameproc_csqc host_client_module)
  fuzz_target(client/outcome.cpp USES host_client_module tests_client_fakes)
  fuzz_target(client/demo.cpp USES host_client_play tests_client_fakes)
endif()

if(NOT BULKHEAD_FUZZ)
  return()
endif()

# leave_out(BOX SOURCE...) keeps those sources of the box from being compiled into it.
function(leave_out box)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${box} PROPERTIES HEADER_FILE_ONLY ON)
endfunction()

# server_rig/server_rig.cpp defines these files' functions in their place.
leave_out(host_core ${PROJECT_SOURCE_DIR}/host/core/net/network.cpp)
leave_out(host_supervisor ${PROJECT_SOURCE_DIR}/host/supervisor/game_process.cpp)

# No target starts a process. Its confinement gets a library of its own, to be compiled with other options.
file(GLOB confinement ${PROJECT_SOURCE_DIR}/host/supervisor/confine/*.cpp)
leave_out(host_supervisor ${confinement})
add_library(fuzz_confinement STATIC ${confinement})
bulkhead_batch(fuzz_confinement)
target_link_libraries(fuzz_confinement PRIVATE host_supervisor)
target_link_libraries(host_supervisor INTERFACE fuzz_confinement)

# What only makes seeds, or is linked but never reached, is compiled the quick way.
foreach(box mods_arena_mapbuilder tests_support ipc_schema fuzz_confinement)
  target_compile_options(${box} PRIVATE -O0 -fno-sanitize=all)
endforeach()

if(BULKHEAD_CLIENT)
  # No target draws a menu.
  get_target_property(menus host_client_menu SOURCES)
  list(FILTER menus EXCLUDE REGEX "/server_status\\.cpp$")
  leave_out(host_client_menu ${menus})

  get_target_property(drivers host_client_module SOURCES)
  list(FILTER drivers EXCLUDE REGEX "/(outcome_reading|performer|drawing_painter)\\.cpp$")
  leave_out(host_client_module ${drivers})
endif()
