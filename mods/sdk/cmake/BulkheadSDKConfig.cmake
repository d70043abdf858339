# find_package(BulkheadSDK) gives the target Bulkhead::SDK, which offers <bulkhead/game.h>, and bulkhead_add_mod().
#
# The SDK is installed as it lies in the source tree, so this one file serves both.
if(NOT TARGET Bulkhead::SDK)
  get_filename_component(BulkheadSDK_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../include" ABSOLUTE)
  add_library(Bulkhead::SDK INTERFACE IMPORTED)
  # Not a system header: those are spared the warnings and the lint that keep this one clean.
  set_target_properties(Bulkhead::SDK PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${BulkheadSDK_INCLUDE_DIR}" SYSTEM OFF)
endif()

# bulkhead_add_mod(NAME SOURCE... [FOLDER path])
#
# Adds the target NAME, which builds FOLDER/game.so from C or C++ sources. FOLDER is the mod's folder, whose
# name the server takes as `game`. It is relative to the current build directory, and is NAME unless given.
#
# A reload finds the mod's variables and their types by its symbols and debug information, so the library has
# both in every build type. Do not strip it.
function(bulkhead_add_mod name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "")
  if(NOT arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Write bulkhead_add_mod(${name} SOURCE... [FOLDER path])")
  endif()
  if(NOT DEFINED arg_FOLDER)
    set(arg_FOLDER "${name}")
  endif()
  get_filename_component(folder "${arg_FOLDER}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE Bulkhead::SDK m)
  target_compile_options(${name} PRIVATE -g)  # It follows the build type's flags, and so outranks -g0 and -g1.
  set_target_properties(${name} PROPERTIES
    PREFIX "" OUTPUT_NAME game
    # With a generator expression, multi-configuration generators add no folder of their own.
    LIBRARY_OUTPUT_DIRECTORY "$<1:${folder}>"
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()
