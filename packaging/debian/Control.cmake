# The control files of the .debs: one package for each component.
set(BULKHEAD_PACKAGER "Unnamed packager" CACHE STRING "The maintainer of the .debs, as NAME <ADDRESS>")

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${BULKHEAD_PACKAGER}")
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")  # Or it would head each description.

# The dependencies that are named here are those that dpkg-shlibdeps cannot see: libraries loaded by dlopen, and the
# server's package, whose programs speak only to those of their own version.
string(REPLACE ".so." "" CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "libdw1, ${BULKHEAD_LIBZIP}, ${BULKHEAD_LIBEDIT}")
set(CPACK_DEBIAN_SERVER_PACKAGE_SUGGESTS bulkhead-gameproc32:i386)
foreach(file conffiles postinst prerm postrm)
  list(APPEND CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/${file})
endforeach()
set(CPACK_DEBIAN_SERVER_DESCRIPTION [[
Quake II server that confines its mod
A dedicated server that runs an unmodified game.so in a sandboxed process. A
match outlives a crash of the mod, and a rebuilt mod takes it over.

This package has a small game of its own, the manual and a systemd unit.]])

set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS "bulkhead-server (= ${PROJECT_VERSION}), libgl1")
set(CPACK_DEBIAN_CLIENT_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_CLIENT_DESCRIPTION [[
Quake II client that confines its mod
It joins any Quake II server, plays the game that comes with bulkhead-server,
and with your own game data plays any mod in a sandboxed process.]])

set(CPACK_DEBIAN_GAMEPROC32_PACKAGE_ARCHITECTURE i386)
set(CPACK_DEBIAN_GAMEPROC32_PACKAGE_DEPENDS "bulkhead-server:amd64 (= ${PROJECT_VERSION}), libdw1")
set(CPACK_DEBIAN_GAMEPROC32_DESCRIPTION [[
support for 32-bit Quake II mods in Bulkhead
With this game process, Bulkhead's 64-bit server and client also run mods that
were built for i386, in the same sandbox.]])

set(CPACK_DEBIAN_SDK_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_SDK_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_SDK_PACKAGE_SHLIBDEPS OFF)
set(CPACK_DEBIAN_SDK_PACKAGE_SUGGESTS "bulkhead-server, cmake, fteqcc")
set(CPACK_DEBIAN_SDK_DESCRIPTION [[
header and CMake package for writing Quake II mods
The game interface of Quake II as one documented C header, a CMake package that
builds a game.so with it, and a small mod to start from. It has the same for
a mod's client module, in QuakeC or C.]])
