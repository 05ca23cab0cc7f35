# These tests read the sources that the debug information names, which must be this checkout's.
list(REMOVE_ITEM CMAKE_CXX_COMPILER_LAUNCHER CCACHE_NOHASHDIR=1)

# The games are a module, optimised as any game is, because a step is run again in another process: the program oecs.
oecs_add_game(why_games SOURCES cases_game.cpp generated_game.cpp)
set_target_properties(why_games PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
# gdb is asked for local variables.
set_source_files_properties(cases_game.cpp PROPERTIES COMPILE_OPTIONS -g)
oecs_warnings(why_games)

oecs_add_tests(*_test.cpp LINK oecs::debug LABEL engine)
foreach(test IN ITEMS why generated command_line)
    add_dependencies(engine_why_${test}_test oecs why_games)
    target_compile_definitions(engine_why_${test}_test PRIVATE OECS_WHY_GAMES="$<TARGET_FILE:why_games>"
                               OECS_WHY_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
oecs_link_games(engine_why_generated_test PRIVATE why_games)
