pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

topple_library(USES common_base PkgConfig::jansson)
