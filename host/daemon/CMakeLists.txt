pkg_check_modules(edit REQUIRED IMPORTED_TARGET libedit)
bulkhead_box(. USES host_check host_journal host_monitor PkgConfig::edit)

add_executable(bulkhead-server main.cpp)
target_link_libraries(bulkhead-server PRIVATE host_daemon)
add_dependencies(bulkhead-server bulkhead-gameproc)
