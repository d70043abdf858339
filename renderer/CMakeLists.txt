# OpenGL's loader. With --mx its functions are members of a struct and not globals.
find_program(BULKHEAD_GLAD glad HINTS /usr/bin REQUIRED)  # Before any that pip or pyenv has put on PATH.
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${BULKHEAD_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad} c --mx
  VERBATIM)
add_library(glad STATIC ${glad}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad}/include)

bulkhead_box(api USES shared_media)
bulkhead_box(common USES renderer_api glm::glm)
bulkhead_box(world USES renderer_common shared_world)
# Models name their normals by the protocol's table of directions.
bulkhead_box(assets USES renderer_common shared_protocol)
bulkhead_box(gl USES renderer_world renderer_assets glad)
