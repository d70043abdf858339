bulkhead_tests(. USES tests_harness)
add_dependencies(integration_package_tests installable)
target_compile_definitions(integration_package_tests PRIVATE
  BUILD_DIR="${PROJECT_BINARY_DIR}" CMAKE_PROGRAM="${CMAKE_COMMAND}" CPACK_PROGRAM="${CMAKE_CPACK_COMMAND}"
  MAN_DIR="${PROJECT_SOURCE_DIR}/packaging/man")
