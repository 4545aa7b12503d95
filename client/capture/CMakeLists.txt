pkg_check_modules(egl REQUIRED IMPORTED_TARGET GLOBAL egl)

topple_library(USES client_ui PkgConfig::egl)
