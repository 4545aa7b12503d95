pkg_check_modules(x11 REQUIRED IMPORTED_TARGET GLOBAL x11)

topple_library(SOURCES desktop.c image.c process.c stage.c
               USES common_base common_io glad tests_support PkgConfig::glfw PkgConfig::x11)
