# The code that the manual of version 1.0 shows, as a user's project. Never edit this folder: if it stops building or
# running, the fault is in the change. ../manual_test.py builds it against an installed oecs.
cmake_minimum_required(VERSION 3.25)
project(manual LANGUAGES CXX)
find_package(oecs 1.0 REQUIRED)

add_executable(guides guides.cpp)
target_link_libraries(guides PRIVATE oecs::debug)

add_executable(pages pages.cpp)
target_link_libraries(pages PRIVATE oecs::engine oecs::tables oecs::debug)
oecs_add_scripts(pages scripts)

add_subdirectory(dungeon)
# What `oecs new mygame` wrote.
add_subdirectory(mygame)
