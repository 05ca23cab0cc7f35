# Without the folders that QFINDTESTDATA would use, all tests have the same flags and can share a precompiled header.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

# oecs_test_headers(NAME LIBRARY HEADER...) precompiles headers for the tests that link LIBRARY.
function(oecs_test_headers name library)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE Qt6::Test ${library})
    oecs_warnings(${name})
    oecs_precompile(${name} PRIVATE <support/common_headers.hpp> ${ARGN})
endfunction()

oecs_test_headers(test_headers oecs::engine)
if(TARGET oecs_window)
    oecs_test_headers(window_test_headers "oecs::engine;Qt6::Quick" <QQmlApplicationEngine> <QQuickItem> <QQuickWindow>)
    target_compile_definitions(window_test_headers PRIVATE QT_NO_KEYWORDS)
endif()

add_library(test_clean_exit OBJECT EXCLUDE_FROM_ALL support/clean_exit.cpp)
target_compile_features(test_clean_exit PRIVATE cxx_std_20)
set_target_properties(test_clean_exit PROPERTIES POSITION_INDEPENDENT_CODE ON)
oecs_warnings(test_clean_exit)

# oecs_add_tests(PATTERN... LINK library... [LABEL label]) makes one Qt Test program of each matching *_test.cpp.
# tests/engine/core/pool_test.cpp becomes the target and the test engine_core_pool_test.
# The target <label>_tests builds all with that label. The engine's tests that use threads also carry the label "threads".
function(oecs_add_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" LABEL LINK)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${source})
        string(REGEX REPLACE "\\.cpp$" "" name ${name})
        string(REPLACE "/" "_" name ${name})
        # AUTOMOC would read every header that the test includes, which takes as long as compiling it.
        cmake_path(GET source STEM stem)
        set(moc ${CMAKE_CURRENT_BINARY_DIR}/${name}_moc/${stem}.moc)
        file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}_moc)
        add_custom_command(OUTPUT ${moc} COMMAND Qt6::moc -i ${source} -o ${moc} DEPENDS ${source} VERBATIM)
        add_executable(${name} ${source} ${moc})
        target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_moc)
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
        target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        # Test bodies take three times as long to compile optimised, and spend their time in the libraries.
        target_compile_options(${name} PRIVATE -O0)
        target_link_libraries(${name} PRIVATE Qt6::Test test_clean_exit ${arg_LINK})
        oecs_warnings(${name})
        if(arg_LINK MATCHES "oecs_(models|window)")
            oecs_precompile(${name} REUSE_FROM window_test_headers)
        elseif(NOT name STREQUAL "engine_core_api_test") # which tests the order of its includes
            oecs_precompile(${name} REUSE_FROM test_headers)
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set(labels ${arg_LABEL})
        if(name MATCHES "^engine_(.*scheduler|history_(long_recording|recorder)|remote_(attach|game_loop))")
            list(APPEND labels threads)
        endif()
        set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 600 ENVIRONMENT
                             "QT_QPA_PLATFORM=offscreen;OECS_SOCKET_DIR=${PROJECT_BINARY_DIR}/tests/sockets")
        foreach(label IN LISTS labels)
            if(NOT TARGET ${label}_tests)
                add_custom_target(${label}_tests)
            endif()
            add_dependencies(${label}_tests ${name})
        endforeach()
    endforeach()
endfunction()

# oecs_add_test_classes(FOLDER LIBRARY...) makes one program, FOLDER_test, of the tests in that folder's sub-folders,
# and compiles them in batches, so their local names must differ. Each file stays a test of its own:
# window/graph/graph_panel_test.cpp is the test window_graph_panel_test, which runs `window_test graph_panel`.
function(oecs_add_test_classes folder)
    set(program ${folder}_test)
    set(mocs ${CMAKE_CURRENT_BINARY_DIR}/${program}_moc)
    file(MAKE_DIRECTORY ${mocs})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*/*_test.cpp)
    add_executable(${program} support/test_class.cpp ${sources})
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM stem)
        add_custom_command(OUTPUT ${mocs}/${stem}.moc COMMAND Qt6::moc -i ${source} -o ${mocs}/${stem}.moc
                           DEPENDS ${source} VERBATIM)
        target_sources(${program} PRIVATE ${mocs}/${stem}.moc)
        string(REGEX REPLACE "_test$" "" name ${stem})
        add_test(NAME ${folder}_${stem} COMMAND ${program} ${name})
        set_tests_properties(${folder}_${stem} PROPERTIES LABELS ${folder} TIMEOUT 600 ENVIRONMENT
                             "QT_QPA_PLATFORM=offscreen;OECS_SOCKET_DIR=${PROJECT_BINARY_DIR}/tests/sockets")
    endforeach()
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    oecs_batch(${program} 16)
    target_include_directories(${program} PRIVATE ${mocs} ${PROJECT_SOURCE_DIR}/tests)
    target_compile_options(${program} PRIVATE -O0)
    target_link_libraries(${program} PRIVATE Qt6::Test test_clean_exit ${ARGN})
    oecs_warnings(${program})
    oecs_precompile(${program} REUSE_FROM window_test_headers)
    add_custom_target(${folder}_tests DEPENDS ${program})
endfunction()

# gcov counts only the code that is emitted, which would leave out an inline function that nothing calls.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "--coverage")
    set_property(TARGET oecs_engine oecs_history oecs_tables oecs_agent oecs_probe oecs_foreign oecs_debug
                 APPEND PROPERTY COMPILE_OPTIONS -fkeep-inline-functions)
endif()

# oecs_add_packed_test(FILE) runs a Python test that uses support/packed_files.py. Debian's modules are for its Python.
find_program(OECS_SYSTEM_PYTHON python3 HINTS /usr/bin DOC "A Python that has the modules msgpack and xxhash")
function(oecs_add_packed_test file)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    cmake_path(GET file STEM stem)
    add_test(NAME ${folder}_${stem} COMMAND ${OECS_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${folder}_${stem} PROPERTIES LABELS ${folder} TIMEOUT 600 ENVIRONMENT
                         "OECS_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
endfunction()

add_test(NAME layers_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/ci/layers_test.py)
add_test(NAME line_coverage_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/ci/line_coverage_test.py)

add_subdirectory(compile_fail)
add_subdirectory(docs)
add_subdirectory(engine)

if(TARGET oecs_window)
    oecs_add_test_classes(models oecs_models)
    oecs_add_test_classes(window oecs_window oecs_games)
    oecs_link_games(window_test PRIVATE bughunt)
    # The monkey gives up the right to write files before Qt starts, so it has a program to itself.
    oecs_add_tests(window/monkey_test.cpp LINK oecs_window oecs_games LABEL window)
    foreach(test IN ITEMS window_test window_monkey_test)
        add_dependencies(${test} fountain)
        target_compile_definitions(${test} PRIVATE OECS_FOUNTAIN="$<TARGET_FILE:fountain>")
    endforeach()
    add_dependencies(window_test oecs-inspector)
    target_compile_definitions(window_test PRIVATE OECS_INSPECTOR="$<TARGET_FILE:oecs-inspector>")
endif()

if(TARGET oecs_games)
    add_subdirectory(games)
endif()

if(OECS_TOOLS)
    add_subdirectory(app)
    add_subdirectory(bench)
    add_subdirectory(compatibility)
    add_subdirectory(engine/foreign)
    add_subdirectory(fuzz)
    add_subdirectory(lint)
    add_subdirectory(install)
    add_subdirectory(modules)
    add_subdirectory(simulation)
endif()

# A path among its flags keeps ccache from sharing an object between checkouts, so only these tests are told it.
foreach(test app_cli compatibility_gallery compatibility_museum engine_snapshot_msgpack engine_tables_csv_reader
             engine_tables_master_memory_database games_every_game games_views window_monkey window)
    if(TARGET ${test}_test)
        target_compile_definitions(${test}_test PRIVATE OECS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    endif()
endforeach()
