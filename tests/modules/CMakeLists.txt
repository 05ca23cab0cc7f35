# The modules that tests load, and the tests that open them in our programs. The engine's are in engine/host/modules/.
# Each fixture is built once for each of its editions, which stand for a programmer's successive builds.
set(folder ${PROJECT_BINARY_DIR}/tests/modules/built)
add_custom_target(module_fixtures)
foreach(fixture IN ITEMS camp_1 camp_2 fair_1 fair_2 orchard_1 orchard_2 mover_1 mover_2 mover_3 mover_4 mover_5)
    string(REGEX MATCH "(.+)_(.+)" parts ${fixture})
    set(files "")
    if(CMAKE_MATCH_1 STREQUAL orchard)
        set(files FILES fixtures/view_${CMAKE_MATCH_2}/View.qml)
    endif()
    set(edition ${CMAKE_MATCH_2})
    oecs_add_game(${fixture} SOURCES fixtures/${CMAKE_MATCH_1}.cpp ${files})
    target_compile_definitions(${fixture} PRIVATE EDITION=${edition})
    target_compile_options(${fixture} PRIVATE -O0)
    set_target_properties(${fixture} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
    oecs_warnings(${fixture})
    add_dependencies(module_fixtures ${fixture})
endforeach()
add_library(ballast SHARED fixtures/ballast.cpp)
oecs_add_game(laden SOURCES fixtures/mover.cpp)
target_compile_definitions(laden PRIVATE EDITION=1)
target_compile_options(laden PRIVATE -O0)
oecs_link_games(laden PRIVATE ballast)
# The empty entry is as CMake leaves one in a library that it will install.
set_target_properties(ballast laden PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder} SKIP_BUILD_RPATH ON)
target_link_options(laden PRIVATE "LINKER:-rpath,:.:${folder}/../links")
add_dependencies(module_fixtures laden)
# As a build that knows nothing of oecs_add_game would make it.
set_target_properties(mover_2 PROPERTIES CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)
target_compile_options(mover_2 PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fgnu-unique>)

target_compile_definitions(engine_host_modules_reload_test
                           PRIVATE OECS_ABI_VERSION="${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}")
oecs_add_tests(sources_test.cpp LINK oecs::debug LABEL app)
target_compile_definitions(modules_sources_test PRIVATE OECS_PROGRAM="$<TARGET_FILE:oecs>"
                           OECS_BUILT_IN_GAME="$<TARGET_FILE:tictactoe>" OECS_OTHER_LIBRARY="$<TARGET_FILE:Qt6::Core>")
add_dependencies(modules_sources_test oecs)

add_executable(oecs-bench-reload ../bench/reload.cpp)
target_include_directories(oecs-bench-reload PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(oecs-bench-reload PRIVATE oecs::debug)
oecs_warnings(oecs-bench-reload)
add_dependencies(benchmarks oecs-bench-reload)

set(tests engine_host_modules_reload_test engine_host_modules_starting_test engine_host_modules_with_scripts_test
          modules_sources_test oecs-bench-reload)
if(TARGET oecs_window)
    oecs_add_tests(window_test.cpp LINK oecs_window LABEL window)
    list(APPEND tests modules_window_test window_monkey_test)
endif()
foreach(test IN LISTS tests)
    target_compile_definitions(${test} PRIVATE OECS_FIXTURES="${folder}")
    add_dependencies(${test} module_fixtures)
endforeach()
