# A project of its own, which uses an installed Topple.
cmake_minimum_required(VERSION 3.20)
project(tower LANGUAGES C CXX)

find_package(Topple 0.2 REQUIRED)

add_executable(tower tower.c)
target_link_libraries(tower PRIVATE Topple::physics)

add_executable(tower-cpp tower.cpp)
target_link_libraries(tower-cpp PRIVATE Topple::physics_shared)

add_executable(game game.c)
target_link_libraries(game PRIVATE Topple::physics)
