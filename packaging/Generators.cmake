# What differs between the generators. CPack reads this once for each.
if(CPACK_GENERATOR STREQUAL DEB)
    set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake")
else()
    set(CPACK_COMPONENTS_GROUPING ONE_PER_GROUP)  # the physics is one tarball
    set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
