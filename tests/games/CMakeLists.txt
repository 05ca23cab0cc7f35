oecs_add_tests(*_test.cpp LINK oecs_games LABEL games)
