cmake_minimum_required(VERSION 3.25)
project(mygame LANGUAGES CXX)

# Optimised, with the line numbers that the inspector's stack traces show.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
# For editors and linters.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(oecs 1.0 REQUIRED)

# The game, as a module that the inspector opens. The view is optional: to do without, leave out FILES.
oecs_add_game(mygame SOURCES game.cpp FILES View.qml SCRIPTS scripts)

add_executable(mygame_play main.cpp)
oecs_link_games(mygame_play PRIVATE mygame)
# For the agent alone.
target_link_libraries(mygame_play PRIVATE oecs::debug)

enable_testing()
add_executable(mygame_test test.cpp)
oecs_link_games(mygame_test PRIVATE mygame)
add_test(NAME mygame_test COMMAND mygame_test)
