pkg_check_modules(openal REQUIRED IMPORTED_TARGET GLOBAL openal)

topple_library(USES client_session PkgConfig::openal ${CMAKE_DL_LIBS})
