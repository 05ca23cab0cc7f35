# A project that is no part of oecs. The test writes route.cmake, with lines from the manual.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)
enable_testing()

add_executable(mygame engine_user.cpp)
include(route.cmake)
oecs_add_game(mill SOURCES mill.cpp FILES View.qml)
oecs_link_games(mygame PRIVATE mill)
set_source_files_properties(agent_user.cpp engine_user.cpp mill.cpp tools_user.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(NOT ENGINE_ONLY)
    add_executable(tool tools_user.cpp)
    target_link_libraries(tool PRIVATE oecs::tables oecs::debug)
    oecs_link_games(tool PRIVATE mill)
    add_executable(bare agent_user.cpp)
    target_link_libraries(bare PRIVATE oecs::agent)
endif()
