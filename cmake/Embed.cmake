# Compiles files into a program. This file is also the script that writes the C source.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    # topple_embed(TARGET SYMBOL FILES file...)
    #
    # Gives TARGET, which must link common_base, the definition `const EmbeddedFiles SYMBOL`. The
    # files keep their order, and are named without their folder. See common/base/embedded.h.
    function(topple_embed target symbol)
        cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FILES")
        set(output "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
        add_custom_command(
            OUTPUT "${output}"
            COMMAND "${CMAKE_COMMAND}" "-Dsymbol=${symbol}" "-Dfiles=${arg_FILES}"
                    "-Doutput=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
            DEPENDS ${arg_FILES} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            VERBATIM)
        target_sources(${target} PRIVATE "${output}")
    endfunction()
    return()
endif()

set(source "// Written by cmake/Embed.cmake.\n#include \"common/base/embedded.h\"\n\n")
set(table "")
set(count 0)
foreach(file IN LISTS files)
    file(READ "${file}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    get_filename_component(name "${file}" NAME)
    string(APPEND source "static const unsigned char file${count}[] = {${bytes}0};\n")
    string(APPEND table "    {\"${name}\", (const char *)file${count}, sizeof file${count} - 1},\n")
    math(EXPR count "${count} + 1")
endforeach()
string(APPEND source "\nstatic const EmbeddedFile files[] = {\n${table}};\n\n"
                     "const EmbeddedFiles ${symbol} = {files, ${count}};\n")
file(WRITE "${output}" "${source}")
