pkg_check_modules(egl REQUIRED IMPORTED_TARGET GLOBAL egl)

topple_library(USES client_render client_settings PkgConfig::egl)
