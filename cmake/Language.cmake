# The language and the floating-point rules of every target. None of it reaches a parent project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD OFF)  # files share the names of their static functions

add_compile_definitions(_GNU_SOURCE)

# A fused multiply-add rounds differently, and the simulation must give the same bits everywhere.
add_compile_options(-ffp-contract=off -fno-math-errno)
