# The mods here find the SDK as any other does. It is all that a mod may include.
set(BulkheadSDK_DIR ${CMAKE_CURRENT_SOURCE_DIR}/sdk/cmake)
find_package(BulkheadSDK CONFIG REQUIRED GLOBAL)
add_library(mods_sdk ALIAS Bulkhead::SDK)

add_subdirectory(arena)
add_subdirectory(sdk/template)
add_subdirectory(sdk/cgame)
