# What `cmake --install` and CPack deliver, in the components server, client, gameproc32 and sdk.
#
# The programs find each other and ../share/bulkhead from where they are, so those folders are not settings, and the
# tree can be moved. Nothing is stripped: crash reports and reloads read symbols and line numbers.
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(CPACK_COMPONENTS_ALL server sdk)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# Builds all that is installed, and no test.
add_custom_target(installable)
add_dependencies(installable arena)

function(install_program name component)
  # A library from outside the system's folders is then found where it was for the build.
  set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(installable ${name})
  install(TARGETS ${name} DESTINATION bin COMPONENT ${component})
  install(FILES ${packaging}/man/${name}.6 DESTINATION share/man/man6 COMPONENT ${component})
endfunction()

install_program(bulkhead-server server)
install_program(bulkhead-gameproc server)
install(DIRECTORY ${BULKHEAD_DATA_DIR}/arena DESTINATION share/bulkhead COMPONENT server)
install(FILES ${packaging}/systemd/bulkhead-server@.service DESTINATION lib/systemd/system COMPONENT server)
install(FILES ${packaging}/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME bulkhead.conf COMPONENT server)
install(FILES ${packaging}/systemd/arena.conf DESTINATION share/doc/bulkhead/examples COMPONENT server)
install(FILES README.md LICENSE DESTINATION share/doc/bulkhead COMPONENT server)
install(DIRECTORY docs DESTINATION share/doc/bulkhead COMPONENT server)

install(DIRECTORY mods/sdk/cgame mods/sdk/cmake mods/sdk/include mods/sdk/qc mods/sdk/template
  DESTINATION share/BulkheadSDK COMPONENT sdk)

if(TARGET bulkhead-gameproc32)
  list(APPEND CPACK_COMPONENTS_ALL gameproc32)
  add_dependencies(installable bulkhead-gameproc32)
  install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bulkhead-gameproc32 DESTINATION bin COMPONENT gameproc32)
  install(FILES ${packaging}/man/bulkhead-gameproc32.6 DESTINATION share/man/man6 COMPONENT gameproc32)
endif()

if(BULKHEAD_CLIENT)
  list(APPEND CPACK_COMPONENTS_ALL client)
  install_program(bulkhead client)
  install(FILES ${packaging}/bulkhead.desktop DESTINATION share/applications COMPONENT client)
  if(BULKHEAD_MENU_FONT)
    install(FILES ${BULKHEAD_DATA_DIR}/menu.ttf DESTINATION share/bulkhead COMPONENT client)
    # The typeface has a licence of its own, which goes with it.
    set(font_package "$<IF:$<BOOL:$<FILTER:${BULKHEAD_MENU_FONT},INCLUDE,/Play->>,fonts-play,fonts-dejavu-core>")
    install(FILES /usr/share/doc/${font_package}/copyright
      DESTINATION share/doc/bulkhead RENAME menu.ttf.copyright COMPONENT client OPTIONAL)
  endif()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME bulkhead)
set(CPACK_PACKAGE_FILE_NAME bulkhead-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PRE_BUILD_SCRIPTS ${packaging}/Finish.cmake)
set(CPACK_BULKHEAD_LIBZIP ${BULKHEAD_LIBZIP})
set(CPACK_BULKHEAD_LIBEDIT ${BULKHEAD_LIBEDIT})
set(CPACK_THREADS 0)
set(CPACK_VERBATIM_VARIABLES ON)
include(${packaging}/debian/Control.cmake)
include(CPack)

# Unlike CMake's own `package`, this builds no test first.
add_custom_target(packages COMMAND ${CMAKE_CPACK_COMMAND} WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL)
add_dependencies(packages installable)
