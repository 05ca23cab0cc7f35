oecs_add_tests(blackjack_test.cpp outpost_test.cpp swarm_test.cpp tictactoe_test.cpp every_game_test.cpp
               LINK oecs_games LABEL games)

add_dependencies(games_every_game_test quickstart quickstart-patrol)
target_compile_definitions(games_every_game_test PRIVATE OECS_EXAMPLES_DIR="$<TARGET_FILE_DIR:quickstart>")

if(TARGET oecs_debug)
    oecs_add_tests(recorded_test.cpp LINK oecs::debug oecs_games LABEL games)
endif()

if(TARGET oecs_window)
    oecs_add_tests(views_test.cpp LINK oecs_window oecs_games LABEL games)
endif()

if(TARGET oecs_window AND TARGET outpost_play)
    add_library(sdl_spy MODULE sdl_spy.cpp)
    target_link_libraries(sdl_spy PRIVATE SDL2::SDL2 ${CMAKE_DL_LIBS})
    target_compile_features(sdl_spy PRIVATE cxx_std_20)
    oecs_warnings(sdl_spy)
    oecs_add_tests(outpost_play_test.cpp LINK oecs_window oecs_games LABEL games)
    add_dependencies(games_outpost_play_test sdl_spy outpost_play oecs oecs-inspector)
    target_compile_definitions(games_outpost_play_test PRIVATE OECS_SDL_SPY="$<TARGET_FILE:sdl_spy>"
                               OECS_OUTPOST_PLAY="$<TARGET_FILE:outpost_play>" OECS_PROGRAMS="$<TARGET_FILE_DIR:oecs>")
endif()
