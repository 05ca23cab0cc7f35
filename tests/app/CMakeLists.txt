oecs_add_tests(cli_test.cpp LINK oecs::debug LABEL app)
target_compile_definitions(app_cli_test PRIVATE OECS_PROGRAM="$<TARGET_FILE:oecs>"
                           OECS_FOUNTAIN="$<TARGET_FILE:fountain>")
add_dependencies(app_cli_test oecs fountain)
oecs_add_tests(random_play_test.cpp LINK oecs::debug oecs_games LABEL app)
oecs_add_packed_test(limits_test.py)
