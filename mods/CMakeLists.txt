# All that a mod may include.
add_library(mods_sdk INTERFACE)
target_include_directories(mods_sdk INTERFACE sdk/include)

add_subdirectory(arena)
