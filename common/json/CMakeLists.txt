pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

topple_library(SOURCES edit.c format.c meaning.c source.c stream.c tokens.c
               USES common_base PkgConfig::jansson)
