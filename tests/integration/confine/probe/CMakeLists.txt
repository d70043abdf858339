# Built for i386 too, if bulkhead-gameproc32 is.
add_executable(confine_probe main.cpp files.cpp network.cpp process.cpp)
target_link_libraries(confine_probe PRIVATE gameproc_sandbox ipc_launch ${CMAKE_DL_LIBS})
target_compile_options(confine_probe PRIVATE -O0)
set_target_properties(confine_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# A mod in miniature, with a library of its own beside it.
add_library(confine_helper SHARED helper.c)
add_library(confine_module MODULE module.c)
target_link_libraries(confine_module PRIVATE confine_helper)
set_target_properties(confine_module PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
