set(harnesses drawings.cpp game.cpp mutation.cpp protocol.cpp readers.cpp recording.cpp snapshot.cpp tables.cpp text.cpp)

if(OECS_FUZZ)
    add_executable(oecs-fuzz main.cpp ${harnesses})
    target_include_directories(oecs-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(oecs-fuzz PRIVATE oecs::debug)
    target_link_options(oecs-fuzz PRIVATE -fsanitize=fuzzer)
    # Only the engine's coverage should guide the search.
    target_compile_options(oecs-fuzz PRIVATE -fno-sanitize=fuzzer-no-link,undefined -Wno-unused-command-line-argument)
    oecs_warnings(oecs-fuzz)
    return()
endif()

oecs_add_tests(readers_test.cpp LINK oecs::debug LABEL fuzz)
target_sources(fuzz_readers_test PRIVATE ${harnesses})

# It cannot be linked without libFuzzer, but is compiled and linted all the same.
add_library(fuzz_main OBJECT main.cpp)
target_include_directories(fuzz_main PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(fuzz_main PRIVATE -O0)
target_link_libraries(fuzz_main PRIVATE Qt6::Test oecs::engine)
oecs_warnings(fuzz_main)
oecs_precompile(fuzz_main REUSE_FROM test_headers)
