# Adds to each component's tree what Debian expects of a package.
foreach(component IN LISTS CPACK_COMPONENTS_ALL)
  set(root ${CPACK_TEMPORARY_DIRECTORY}/${component})
  set(package ${CPACK_PACKAGE_NAME}-${component})

  configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright ${root}/usr/share/doc/${package}/copyright COPYONLY)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${component}.lintian-overrides
    ${root}/usr/share/lintian/overrides/${package} COPYONLY)
  if(component STREQUAL "server")
    configure_file(${root}/usr/share/doc/bulkhead/examples/arena.conf ${root}/etc/bulkhead/arena.conf COPYONLY)
  endif()

  file(GLOB pages ${root}/usr/share/man/man6/*.6)
  if(pages)
    execute_process(COMMAND gzip --best --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)
  endif()
  # Whatever the packager's umask.
  execute_process(COMMAND chmod -R u=rwX,go=rX ${root} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
