pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

topple_library(USES Threads::Threads)
target_link_libraries(common_base PRIVATE PkgConfig::utf8proc)
