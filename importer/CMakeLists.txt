pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp>=5.2)

topple_library(USES common_system server_scene)
target_link_libraries(importer PRIVATE PkgConfig::assimp PkgConfig::jansson)

add_executable(topple-import main.c)
target_link_libraries(topple-import PRIVATE importer)
