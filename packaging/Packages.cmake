# CPack: a .deb for each component, and tarballs that unpack into one folder.

set(TOPPLE_PACKAGER "" CACHE STRING "The packages' Maintainer; by default the last commit's author")
set(CPACK_PACKAGE_CONTACT "${TOPPLE_PACKAGER}")
if(NOT CPACK_PACKAGE_CONTACT AND EXISTS "${PROJECT_SOURCE_DIR}/.git")
    execute_process(COMMAND git log -1 "--format=%an <%ae>"
                    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE CPACK_PACKAGE_CONTACT
                    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT CPACK_PACKAGE_CONTACT)
    set(CPACK_PACKAGE_CONTACT unknown)  # dpkg needs the field
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME topple-${PROJECT_VERSION})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_GROUPING IGNORE)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/Generators.cmake")
set(CPACK_SOURCE_GENERATOR "")  # git archive makes that one

set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(platform ${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_ARCHIVE_SERVER_FILE_NAME topple-server-${platform})
set(CPACK_ARCHIVE_CLIENT_FILE_NAME topple-client-${platform})
set(CPACK_ARCHIVE_IMPORT_FILE_NAME topple-import-${platform})
set(CPACK_ARCHIVE_PHYSICS_FILE_NAME topple-physics-${platform})

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME topple-server)
set(CPACK_DEBIAN_SERVER_PACKAGE_SECTION games)
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS libcurl4)  # loaded while it runs, unseen by dpkg-shlibdeps
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA
    "${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst" "${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm"
    "${CMAKE_CURRENT_SOURCE_DIR}/debian/postrm")
set(CPACK_DEBIAN_SERVER_DESCRIPTION "multiplayer sandbox of rigid bodies: the headless server
The server, its bots and the soak test, with a systemd unit for running several
worlds. It needs no display, and installing it starts nothing.")

# GLFW and EGL load OpenGL while they run, so dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_CLIENT_PACKAGE_NAME topple)
set(CPACK_DEBIAN_CLIENT_PACKAGE_SECTION games)
set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS
    "topple-server (= ${PROJECT_VERSION}), fonts-dejavu-core, libgl1")
set(CPACK_DEBIAN_CLIENT_PACKAGE_RECOMMENDS "ffmpeg, fonts-nanum, topple-import")
set(CPACK_DEBIAN_CLIENT_DESCRIPTION "multiplayer sandbox of rigid bodies
Fly about a castle with your friends, and knock it down. This is the graphical
client, which needs OpenGL 3.3.")

set(CPACK_DEBIAN_IMPORT_PACKAGE_NAME topple-import)
set(CPACK_DEBIAN_IMPORT_PACKAGE_SECTION games)
set(CPACK_DEBIAN_IMPORT_PACKAGE_RECOMMENDS topple-server)
set(CPACK_DEBIAN_IMPORT_DESCRIPTION "multiplayer sandbox of rigid bodies: the importer of models
Makes a scene from a glTF, OBJ or STL model, such as Blender exports.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtopple-physics1)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "deterministic rigid-body physics: the shared library
Rigid bodies and joints, with the same bits on any CPU and any number of
threads.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libtopple-physics-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SHLIBDEPS OFF)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
    "libtopple-physics1 (= ${PROJECT_VERSION}), libc6-dev | libc-dev")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "deterministic rigid-body physics: the header
The header, the static library, examples in C and C++, the manual, and files
for CMake and pkg-config.")

include(CPack)
cpack_add_component(library GROUP physics)
cpack_add_component(development GROUP physics)
