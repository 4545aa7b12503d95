# CPack runs this on the files that it has staged for Debian.

execute_process(COMMAND find . -type f -path "*/share/man/*" -exec gzip -9n {} +
                WORKING_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)

# Debian's zsh reads site-functions only under /usr/local.
foreach(component server client import)
    set(zsh "${CPACK_TEMPORARY_DIRECTORY}/${component}${CPACK_PACKAGING_INSTALL_PREFIX}/share/zsh")
    if(EXISTS "${zsh}/site-functions")
        file(COPY "${zsh}/site-functions/" DESTINATION "${zsh}/vendor-completions")
        file(REMOVE_RECURSE "${zsh}/site-functions")
    endif()
endforeach()
