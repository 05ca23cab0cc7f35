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
