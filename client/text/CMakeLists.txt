pkg_check_modules(freetype REQUIRED IMPORTED_TARGET freetype2)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET GLOBAL fontconfig)

topple_library(SOURCES faces.c fonts.c layout.c USES common_base)
target_link_libraries(client_text PRIVATE PkgConfig::freetype PkgConfig::fontconfig m)
