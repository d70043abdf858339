# test_mod(NAME SOURCE... [DEFINE ...]) builds tests/mods/NAME.so.
function(test_mod name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEFINE")
  add_library(test_mod_${name} MODULE ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(test_mod_${name} PRIVATE mods_sdk)
  target_compile_definitions(test_mod_${name} PRIVATE ${arg_DEFINE})
  set_target_properties(test_mod_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mods)
  add_dependencies(test_mods test_mod_${name})
endfunction()

add_custom_target(test_mods)
test_mod(puppet puppet.c puppet_verbs.c)
test_mod(puppet_api4 puppet.c puppet_verbs.c DEFINE PUPPET_API=4)
test_mod(wrapper wrapper.c)
test_mod(mangled mangled.cpp)
