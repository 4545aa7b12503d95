# The build type, warnings and sanitisers, when Topple is the project being built.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_compile_definitions(CGLM_ALL_UNALIGNED TOPPLE_VERSION="${PROJECT_VERSION}")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wwrite-strings)
if(TOPPLE_WERROR)
    add_compile_options(-Werror)
endif()

# The table of a program's imported functions is read-only once it has started.
add_link_options(LINKER:-z,relro,-z,now)

if(TOPPLE_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    if(CMAKE_C_COMPILER_ID MATCHES Clang)
        # It stops at the end of an empty array, NULL + 0, which gcc's check of the same allows.
        list(APPEND sanitizers -fno-sanitize=pointer-overflow)
    endif()
    # A report needs only the lines. For a debugger's variables too, choose the Debug build type.
    add_compile_options(${sanitizers} -fno-omit-frame-pointer -UNDEBUG
                        $<IF:$<CONFIG:Release>,-g1,-g>)
    add_compile_definitions(TOPPLE_SANITIZE)
    add_link_options(${sanitizers})
endif()
