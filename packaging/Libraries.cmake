# Writes LIBRARIES.txt at the top of an archive, which has no other way to name its dependencies.

# Those that dlopen loads.
set(loaded_by_bulkhead libGL.so.1 ${CPACK_BULKHEAD_LIBZIP})
set(loaded_by_bulkhead-server ${CPACK_BULKHEAD_LIBZIP} ${CPACK_BULKHEAD_LIBEDIT})
set(loaded_by_bulkhead-gameproc libdw.so.1)
set(loaded_by_bulkhead-gameproc32 libdw.so.1)

cmake_host_system_information(RESULT system QUERY DISTRIB_PRETTY_NAME)
set(text "These programs were built on ${system}, and need its libraries or compatible ones.
A server needs those of bulkhead-server and bulkhead-gameproc; `ldd bin/PROGRAM` shows what is missing.\n")

file(GLOB programs ${CPACK_TEMPORARY_DIRECTORY}/bin/*)
foreach(program IN LISTS programs)
  get_filename_component(name ${program} NAME)
  execute_process(COMMAND objdump --private-headers ${program} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "NEEDED +[^\n]+" libraries "${headers}")
  list(TRANSFORM libraries REPLACE "NEEDED +" "")
  list(APPEND libraries ${loaded_by_${name}})
  list(SORT libraries)
  list(JOIN libraries "\n  " lines)
  if(headers MATCHES "elf32-i386")
    string(APPEND name ", for i386")
  endif()
  string(APPEND text "\n${name}\n  ${lines}\n")
endforeach()

file(WRITE ${CPACK_TEMPORARY_DIRECTORY}/LIBRARIES.txt "${text}")
file(CHMOD ${CPACK_TEMPORARY_DIRECTORY}/LIBRARIES.txt PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
