bulkhead_box(mapbuilder USES shared_base shared_abi shared_formats)
bulkhead_box(generator USES mods_arena_mapbuilder shared_protocol)

add_executable(arena-generator generator/main.cpp)
target_link_libraries(arena-generator PRIVATE mods_arena_generator)
set_target_properties(arena-generator PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(folder ${BULKHEAD_DATA_DIR}/arena)

file(GLOB sources CONFIGURE_DEPENDS game/[a-z]*.c)  # Not an editor's lock files, such as .#main.c.
bulkhead_add_mod(arena_game ${sources} FOLDER ${folder})
set_target_properties(arena_game PROPERTIES C_EXTENSIONS OFF)

bulkhead_add_csprogs(arena_csprogs client/readout.qc client/hud.qc client/rocket.qc client/view.qc FOLDER ${folder})

# generate(OUTPUT SOURCE...) runs the generator. OUTPUT is one of the files that it writes, and stands for all.
function(generate output)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/content/)
  add_custom_command(OUTPUT ${folder}/${output} COMMAND arena-generator ${folder} ${ARGN} DEPENDS arena-generator ${ARGN})
  set(outputs ${outputs} ${folder}/${output} PARENT_SCOPE)
endfunction()

generate(pics/colormap.pcx palette.txt font.txt pics.txt textures.txt models.txt)
generate(sound/arena/jump.wav sounds.txt)
generate(maps/foundry.bsp foundry.level)
generate(maps/cloister.bsp cloister.level)

foreach(config autoexec.cfg server.cfg keys.cfg)
  configure_file(content/${config} ${folder}/${config} COPYONLY)
endforeach()

add_custom_target(arena ALL DEPENDS arena_game ${outputs})
add_dependencies(arena arena_csprogs)
