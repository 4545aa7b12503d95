# find_package(Topple) gives the targets Topple::physics, which is static, and
# Topple::physics_shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

# Found through /lib, which is a link to /usr/lib, the targets would look for /include.
get_filename_component(_topple_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_topple_folder}/ToppleTargets.cmake")
unset(_topple_folder)
