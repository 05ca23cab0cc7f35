# A game's project for Windows, which is no part of oecs's own build. `./run windows` cross-compiles it.
cmake_minimum_required(VERSION 3.25)
project(windows LANGUAGES CXX)

# Unoptimised, the objects have so many sections that MinGW's archiver takes longer than optimising does.
add_compile_options(-O1)
set(OECS_WARNINGS_AS_ERRORS ON)
add_subdirectory(../.. oecs)

add_executable(quickstart ../../games/quickstart/main.cpp beside_windows_h.cpp)
target_link_libraries(quickstart PRIVATE oecs::engine)
oecs_warnings(quickstart)

add_executable(recorded recorded.cpp)
target_link_libraries(recorded PRIVATE oecs::history)
oecs_warnings(recorded)
