# The examples of the engine's guides are compiled and run, and their assertions hold.
set(pages ${PROJECT_SOURCE_DIR}/docs/engine.md ${PROJECT_SOURCE_DIR}/docs/systems.md
          ${PROJECT_SOURCE_DIR}/docs/recordings.md ${PROJECT_SOURCE_DIR}/docs/sessions.md
          ${PROJECT_SOURCE_DIR}/docs/scene.md)
set(examples ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp)
add_custom_command(OUTPUT ${examples} DEPENDS extract_examples.py ${pages}
                   COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/extract_examples.py ${examples} ${pages})
add_executable(docs_examples_test ${examples})
set_target_properties(docs_examples_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_options(docs_examples_test PRIVATE -O0)
target_link_libraries(docs_examples_test PRIVATE oecs::debug)
oecs_warnings(docs_examples_test)
add_test(NAME docs_examples_test COMMAND docs_examples_test)

# They use most of the public templates, so they also show that a second compiler accepts the headers.
find_program(OECS_CLANG NAMES clang++-16 DOC "A second compiler, on which the public headers are tried")
if(OECS_CLANG)
    add_test(NAME docs_examples_clang_test
             COMMAND ${OECS_CLANG} -std=c++20 -fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Werror
                     -I${PROJECT_SOURCE_DIR}/engine ${examples})
endif()

add_test(NAME docs_run_page_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/run_page_test.py)

# oecs_add_page_test(PAGE) runs the commands of that page of docs/; run_page.py says how.
function(oecs_add_page_test page)
    cmake_path(GET page STEM name)
    string(MAKE_C_IDENTIFIER docs_${name}_test name)
    if(TARGET oecs-inspector)
        add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_page.py
                                      ${PROJECT_SOURCE_DIR}/docs/${page} $<TARGET_FILE_DIR:oecs>)
        set_tests_properties(${name} PROPERTIES TIMEOUT 600)
    endif()
endfunction()
oecs_add_page_test(scripts.md)

oecs_add_page_test(your-game.md)
oecs_add_page_test(import.md)
oecs_add_page_test(inspector.md)
oecs_add_page_test(attach.md)
oecs_add_page_test(protocol.md)
oecs_add_page_test(queries.md)
oecs_add_page_test(profiler.md)
oecs_add_page_test(why.md)
if(TARGET outpost_play)
    oecs_add_page_test(game-loop.md)
endif()
