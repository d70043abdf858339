# find_package(BulkheadSDK) gives the target Bulkhead::SDK, which offers <bulkhead/game.h> and the other headers, and
# the functions bulkhead_add_mod(), bulkhead_add_csprogs() and bulkhead_add_cgame().
#
# The SDK is installed as it lies in the source tree, so this one file serves both.
if(NOT TARGET Bulkhead::SDK)
  get_filename_component(BulkheadSDK_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../include" ABSOLUTE)
  add_library(Bulkhead::SDK INTERFACE IMPORTED)
  # Not a system header: those are spared the warnings and the lint that keep this one clean.
  set_target_properties(Bulkhead::SDK PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${BulkheadSDK_INCLUDE_DIR}" SYSTEM OFF)
endif()

# Sets `sources` and `folder` from the arguments of the three.
function(_bulkhead_read_arguments caller name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FOLDER" "")
  if(NOT arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Write ${caller}(${name} SOURCE... [FOLDER path])")
  endif()
  if(NOT DEFINED arg_FOLDER)
    set(arg_FOLDER "${name}")
  endif()
  get_filename_component(folder "${arg_FOLDER}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(folder "${folder}" PARENT_SCOPE)
  set(sources "${arg_UNPARSED_ARGUMENTS}" PARENT_SCOPE)
endfunction()

function(_bulkhead_add_library name file folder)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE Bulkhead::SDK m)
  target_compile_options(${name} PRIVATE -g)  # It follows the build type's flags, and so outranks -g0 and -g1.
  set_target_properties(${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file}
    # With a generator expression, multi-configuration generators add no folder of their own.
    LIBRARY_OUTPUT_DIRECTORY "$<1:${folder}>"
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()

# bulkhead_add_mod(NAME SOURCE... [FOLDER path])
#
# Adds the target NAME, which builds FOLDER/game.so from C or C++ sources. FOLDER is the mod's folder, whose
# name the server takes as `game`. It is relative to the current build directory, and is NAME unless given.
#
# A reload finds the mod's variables and their types by its symbols and debug information, so the library has
# both in every build type. Do not strip it.
function(bulkhead_add_mod name)
  _bulkhead_read_arguments(bulkhead_add_mod ${ARGV})
  _bulkhead_add_library(${name} game "${folder}" ${sources})
endfunction()

# The same for FOLDER/cgame.so, a native client module.
function(bulkhead_add_cgame name)
  _bulkhead_read_arguments(bulkhead_add_cgame ${ARGV})
  _bulkhead_add_library(${name} cgame "${folder}" ${sources})
endfunction()

# The same for FOLDER/csprogs.dat, a client module in QuakeC. The sources are compiled in order, between the SDK's
# csdefs.qc and end.qc. A warning is an error, since fteqcc only warns of much that it gets wrong.
function(bulkhead_add_csprogs name)
  _bulkhead_read_arguments(bulkhead_add_csprogs ${ARGV})
  find_program(BULKHEAD_FTEQCC fteqcc)
  if(NOT BULKHEAD_FTEQCC)
    message(FATAL_ERROR "bulkhead_add_csprogs() needs fteqcc, which is in Debian's package of that name")
  endif()
  get_target_property(include Bulkhead::SDK INTERFACE_INCLUDE_DIRECTORIES)
  set(listing "csprogs.dat\n")
  set(paths "")
  foreach(source "${include}/../qc/csdefs.qc" ${sources} "${include}/../qc/end.qc")
    get_filename_component(path "${source}" ABSOLUTE)
    list(APPEND paths "${path}")
    string(APPEND listing "\"${path}\"\n")
  endforeach()
  # fteqcc reads progs.src in its working folder, and leaves other files there.
  set(work "${CMAKE_CURRENT_BINARY_DIR}/${name}.qc")
  file(GENERATE OUTPUT "${work}/progs.src" CONTENT "${listing}")
  add_custom_command(OUTPUT "${folder}/csprogs.dat" DEPENDS ${paths} "${work}/progs.src" WORKING_DIRECTORY "${work}"
    COMMAND "${BULKHEAD_FTEQCC}" -Tq1 -O2 -Werror
    COMMAND "${CMAKE_COMMAND}" -E copy csprogs.dat "${folder}/csprogs.dat" VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${folder}/csprogs.dat")
endfunction()
