# Man pages and completion, which each program prints from its own tables: see common/base/cli/cli.h.
# They go into share/ in the build's folder, laid out as they are installed. This file is also the
# script that writes them.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    # A program for another machine cannot be asked.
    if(CMAKE_CROSSCOMPILING)
        return()
    endif()

    file(GLOB frames "${CMAKE_CURRENT_LIST_DIR}/completion/*.in")
    add_custom_target(manuals ALL)
    foreach(program topple topple-server topple-bots topple-soak topple-import)
        if(NOT TARGET ${program})
            continue()
        endif()
        set(share "${PROJECT_BINARY_DIR}/share")
        add_custom_command(
            OUTPUT "${share}/man/man6/${program}.6"
            COMMAND "${CMAKE_COMMAND}" "-Dprogram=${program}" "-Dpath=$<TARGET_FILE:${program}>"
                    "-Dserver=$<TARGET_FILE:topple-server>" "-Dshare=${share}"
                    -P "${CMAKE_CURRENT_LIST_FILE}"
            DEPENDS ${program} topple-server ${frames} "${CMAKE_CURRENT_LIST_FILE}"
            COMMENT "Writing the man pages and completion of ${program}"
            VERBATIM)
        add_custom_target(${program}-manuals DEPENDS "${share}/man/man6/${program}.6")
        add_dependencies(manuals ${program}-manuals)
    endforeach()
    return()
endif()

cmake_minimum_required(VERSION 3.20)

# ask(RESULT PROGRAM ARGUMENT...) gives what the program prints.
function(ask result)
    # A leak check fails under a debugger and in some containers, and must not fail the build.
    set(ENV{ASAN_OPTIONS} detect_leaks=0)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${printed}" PARENT_SCOPE)
endfunction()

ask(scenes "${server}" scenes)
string(REGEX REPLACE " [^\n]*" "" scenes "${scenes}")
string(REGEX MATCHALL "[^\n]+" scenes "${scenes}")
ask(names "${path}" --describe subcommands)
string(REGEX MATCHALL "[^\n]+" names "${names}")

function(write_completion shell output)
    ask(rows "${path}" --describe ${shell} ${scenes})
    foreach(name IN LISTS names)
        ask(more "${path}" ${name} --describe ${shell} ${scenes})
        string(APPEND rows "${more}")
    endforeach()
    list(JOIN names " " subcommands)
    string(MAKE_C_IDENTIFIER "${program}" function)
    configure_file("${CMAKE_CURRENT_LIST_DIR}/completion/${shell}.in" "${share}/${output}" @ONLY)
endfunction()

write_completion(bash "bash-completion/completions/${program}")
write_completion(zsh "zsh/site-functions/_${program}")
write_completion(fish "fish/vendor_completions.d/${program}.fish")

foreach(name IN LISTS names)
    ask(page "${path}" ${name} --describe man ${scenes})
    file(WRITE "${share}/man/man6/${program}-${name}.6" "${page}")
endforeach()
# Last, because the build takes it to stand for them all.
ask(page "${path}" --describe man ${scenes})
file(WRITE "${share}/man/man6/${program}.6" "${page}")
