# Why finds a game's sources by its debug information, so ccache must not hand out another checkout's objects here.
list(REMOVE_ITEM CMAKE_CXX_COMPILER_LAUNCHER CCACHE_NOHASHDIR=1)

set(games blackjack outpost swarm tictactoe)
foreach(game IN LISTS games)
    file(GLOB sources CONFIGURE_DEPENDS ${game}/*.cpp)
    file(GLOB files CONFIGURE_DEPENDS ${game}/*.qml ${game}/*.csv)
    file(GLOB scripts LIST_DIRECTORIES true ${game}/scripts)
    oecs_add_game(${game} SOURCES ${sources} FILES ${files} SCRIPTS ${scripts})
    oecs_warnings(${game})
    oecs_install_plugin(${game} games)
endforeach()

find_path(OECS_GLM_INCLUDE_DIR glm/glm.hpp REQUIRED DOC "The folder of glm's headers, from the package libglm-dev")
target_include_directories(outpost SYSTEM PUBLIC ${OECS_GLM_INCLUDE_DIR})
target_link_libraries(outpost PRIVATE oecs::tables)
oecs_batch(outpost)
# With full debug information, so that `oecs debug` can show its local variables.
target_compile_options(outpost PRIVATE -g)

# Outpost as a program with a loop and a window of its own; see docs/game-loop.md.
find_package(SDL2 QUIET GLOBAL)
if(TARGET SDL2::SDL2)
    add_executable(outpost_play outpost/play/main.cpp outpost/play/screen.cpp)
    oecs_link_games(outpost_play PRIVATE outpost)
    target_link_libraries(outpost_play PRIVATE oecs::debug SDL2::SDL2)
    set_target_properties(outpost_play PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    oecs_warnings(outpost_play)
endif()

# A program that links this has all the built-in games.
add_library(oecs_games INTERFACE)
oecs_link_games(oecs_games INTERFACE ${games})

# Broken on purpose, so only the example bug-hunt and its test link it.
file(GLOB views CONFIGURE_DEPENDS blackjack/*.qml)
oecs_add_game(bughunt SOURCES bughunt/game.cpp FILES ${views})
set_target_properties(bughunt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
oecs_warnings(bughunt)

add_executable(quickstart quickstart/main.cpp)
add_executable(quickstart-patrol quickstart/patrol.cpp)
foreach(example IN ITEMS quickstart quickstart-patrol)
    target_link_libraries(${example} PRIVATE oecs::engine)
    set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    oecs_warnings(${example})
endforeach()

add_executable(fountain fountain/main.cpp)
target_link_libraries(fountain PRIVATE oecs::debug)
set_target_properties(fountain PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
oecs_warnings(fountain)

add_subdirectory(moths)
