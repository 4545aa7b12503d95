# The pages of docs/ as they are installed, where the source is not at hand. A link to a file that
# is not installed beside them becomes that file's path in the source. This file is also the script
# that writes them.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    # topple_install_docs(COMPONENT DESTINATION FILE...) installs those files of docs/, and an index.
    function(topple_install_docs component destination)
        set(folder "${CMAKE_CURRENT_BINARY_DIR}/docs/${component}")
        list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/docs/" OUTPUT_VARIABLE paths)
        add_custom_command(
            OUTPUT "${folder}/README.md"
            COMMAND "${CMAKE_COMMAND}" "-Dfiles=${ARGN}" "-Dsource=${PROJECT_SOURCE_DIR}"
                    "-Dfolder=${folder}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            DEPENDS ${paths} "${PROJECT_SOURCE_DIR}/README.md" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            COMMENT "Writing the docs of the ${component} component"
            VERBATIM)
        add_custom_target(${component}-docs ALL DEPENDS "${folder}/README.md")
        install(DIRECTORY "${folder}/" DESTINATION "${destination}" COMPONENT ${component})
    endfunction()
    return()
endif()

cmake_minimum_required(VERSION 3.20)

function(write_page name)
    file(READ "${source}/docs/${name}" text)
    string(REGEX MATCHALL "\\[[^][;]+\\]\\([^)#:]+(#[^)]*)?\\)" links "${text}")
    foreach(link IN LISTS links)
        string(REGEX MATCH "\\[(.*)\\]\\(([^)#]+)" parts "${link}")
        set(words "${CMAKE_MATCH_1}")
        set(target "${CMAKE_MATCH_2}")
        if(target IN_LIST files)
            continue()
        endif()
        cmake_path(SET path NORMALIZE "docs/${target}")
        string(REPLACE "server/physics/include/" "" path "${path}")  # as a program includes it
        string(REGEX REPLACE "`|/`?$" "" bare_words "${words}")
        string(FIND "${path}" "${bare_words}" place)
        if(place GREATER -1 AND words MATCHES "[./]")  # the words were only the file's name
            string(REPLACE "${link}" "`${path}`" text "${text}")
        else()
            string(REPLACE "${link}" "${words} (`${path}`)" text "${text}")
        endif()
    endforeach()
    file(WRITE "${folder}/${name}" "${text}")
endfunction()

# The rows of the README's table of pages, for those that are here.
function(write_index)
    string(CONCAT index "# Topple's manual\n\nA path such as `scripts/play` is in Topple's source. "
           "The library's `examples` are also installed, in `share/topple`.\n\n"
           "| Page | What it covers |\n| --- | --- |\n")
    file(STRINGS "${source}/README.md" rows REGEX "^\\| \\[[^]]+\\]\\(docs/" ENCODING UTF-8)
    foreach(row IN LISTS rows)
        string(REPLACE "](docs/" "](" row "${row}")
        string(REGEX MATCH "\\(([^)#]+)" target "${row}")
        if(CMAKE_MATCH_1 IN_LIST files)
            string(APPEND index "${row}\n")
        endif()
    endforeach()
    file(WRITE "${folder}/README.md" "${index}")
endfunction()

file(REMOVE_RECURSE "${folder}")
foreach(name IN LISTS files)
    if(name MATCHES "\\.md$")
        write_page("${name}")
    else()
        file(COPY "${source}/docs/${name}" DESTINATION "${folder}" NO_SOURCE_PERMISSIONS)
    endif()
endforeach()
write_index()  # last, because the build takes it to stand for them all
