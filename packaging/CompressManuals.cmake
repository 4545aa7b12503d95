# CPack runs this on the files that it has staged for Debian, whose man pages are compressed.
execute_process(COMMAND find . -type f -path "*/share/man/*" -exec gzip -9n {} +
                WORKING_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
