bulkhead_box(. USES host_check host_journal host_monitor)
target_include_directories(host_daemon SYSTEM PRIVATE ${edit_INCLUDE_DIRS})
target_compile_definitions(host_daemon PRIVATE BULKHEAD_LIBEDIT="${BULKHEAD_LIBEDIT}")

add_executable(bulkhead-server main.cpp)
target_link_libraries(bulkhead-server PRIVATE host_daemon)
add_dependencies(bulkhead-server bulkhead-gameproc)
