# CPack runs this between installing into CPACK_TEMPORARY_DIRECTORY and packing, for what only one format needs.
if(CPACK_GENERATOR STREQUAL "DEB")
  include(${CMAKE_CURRENT_LIST_DIR}/debian/Conventions.cmake)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)
endif()
