# What `cmake --install` puts where, in five components: server, client, import, library and
# development. Nothing that is installed holds its prefix, so the tree can be moved. Packages.cmake
# wraps them.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(Docs.cmake)

set(data "${CMAKE_INSTALL_DATADIR}")

# topple_install_manuals(COMPONENT REGEX) installs the man pages and completions whose names match.
function(topple_install_manuals component names)
    install(DIRECTORY "${PROJECT_BINARY_DIR}/share/" DESTINATION "${data}" OPTIONAL
            COMPONENT ${component} FILES_MATCHING REGEX "/_?${names}$")
endfunction()

# The programs start each other from their own folder.
install(TARGETS topple-server topple-bots topple-soak COMPONENT server)
topple_install_manuals(server "topple-(server|bots|soak)[^/]*")
install(FILES topple-server@.service DESTINATION lib/systemd/system COMPONENT server)
install(FILES world.conf "${PROJECT_SOURCE_DIR}/docs/scene.schema.json"
        DESTINATION "${data}/topple" COMPONENT server)
file(GLOB docs RELATIVE "${PROJECT_SOURCE_DIR}/docs" CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*")
list(FILTER docs INCLUDE REGEX "^[^.].*\\.(md|json|jpg|png)$")  # the GIF is the README's alone
topple_install_docs(server "${CMAKE_INSTALL_DOCDIR}" ${docs})

if(TOPPLE_CLIENT)
    install(TARGETS topple COMPONENT client)
    topple_install_manuals(client "topple(-render|-watch)?(\\.[^/]*)?")
    install(FILES topple.desktop DESTINATION "${data}/applications" COMPONENT client)
    install(FILES topple.svg DESTINATION "${data}/icons/hicolor/scalable/apps" COMPONENT client)
endif()

if(TOPPLE_IMPORT)
    install(TARGETS topple-import COMPONENT import)
    topple_install_manuals(import "topple-import[^/]*")
endif()

install(TARGETS topple_physics_static topple_physics_shared EXPORT physics
        LIBRARY COMPONENT library NAMELINK_COMPONENT development
        ARCHIVE COMPONENT development
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/server/physics/include/" TYPE INCLUDE
        COMPONENT development)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/examples" DESTINATION "${data}/topple"
        COMPONENT development)
topple_install_docs(development "${data}/doc/libtopple-physics-dev" library.md physics.md)

set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Topple")
install(EXPORT physics NAMESPACE Topple:: FILE ToppleTargets.cmake DESTINATION "${cmake_folder}"
        COMPONENT development)
write_basic_package_version_file(ToppleConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ToppleConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/ToppleConfigVersion.cmake"
        DESTINATION "${cmake_folder}" COMPONENT development)

file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(topple-physics.pc.in topple-physics.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/topple-physics.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT development)

include(Packages.cmake)
