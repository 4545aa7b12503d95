# find_package(Topple) gives the targets Topple::physics, which is static, and
# Topple::physics_shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/ToppleTargets.cmake")
