pkg_check_modules(x11 REQUIRED IMPORTED_TARGET GLOBAL x11)

topple_library(SOURCES desktop.c gl_window.c image.c
               USES glad tests_process PkgConfig::glfw PkgConfig::x11)
