# Adds to each component's tree what Debian expects of a package.
foreach(component IN LISTS CPACK_COMPONENTS_ALL)
  set(root ${CPACK_TEMPORARY_DIRECTORY}/${component})
  set(package ${CPACK_PACKAGE_NAME}-${component})

  file(INSTALL ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${root}/usr/share/doc/${package} MESSAGE_NEVER)
  file(INSTALL ${CMAKE_CURRENT_LIST_DIR}/${component}.lintian-overrides
    DESTINATION ${root}/usr/share/lintian/overrides RENAME ${package} TYPE FILE MESSAGE_NEVER)
  if(component STREQUAL "server")
    file(INSTALL ${root}/usr/share/doc/bulkhead/examples/arena.conf DESTINATION ${root}/etc/bulkhead MESSAGE_NEVER)
  endif()

  file(GLOB pages ${root}/usr/share/man/man6/*.6)
  if(pages)
    execute_process(COMMAND gzip --best --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)
  endif()
  # Whatever the packager's umask.
  execute_process(COMMAND chmod -R u=rwX,go=rX ${root} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
