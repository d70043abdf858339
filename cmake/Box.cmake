# bulkhead_box(FOLDER [UNBATCHED] [USES target...])
#
# Makes one library of the sources in FOLDER, except main.cpp. Its name is the folder's path from the top of
# the project: shared/world becomes shared_world.
#
# The top of the project is on no include path. Each box offers a directory that holds a link to its own folder
# and nothing else, so "shared/world/map.h" is found only by the targets that use shared_world.
#
# UNBATCHED keeps an object for each source, in a unity build too.
function(bulkhead_box folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNBATCHED" "" "USES")
  get_filename_component(source ${folder} ABSOLUTE)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
  string(REPLACE "/" "_" name ${path})

  set(view ${PROJECT_BINARY_DIR}/include/${name})
  get_filename_component(parent ${view}/${path} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${source} ${view}/${path} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${source}/*.cpp)
  list(REMOVE_ITEM sources ${source}/main.cpp)
  if(sources)
    add_library(${name} STATIC ${sources})
    if(NOT arg_UNBATCHED)
      bulkhead_batch(${name})
    endif()
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${name} ${scope} ${view})
  target_link_libraries(${name} ${scope} ${arg_USES})
endfunction()
