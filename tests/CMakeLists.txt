# oecs_add_tests(PATTERN... LINK library... [LABEL label]) makes one Qt Test program of each matching *_test.cpp.
# tests/engine/core/pool_test.cpp becomes the target and the test engine_core_pool_test.
function(oecs_add_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" LABEL LINK)
    file(GLOB sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${source})
        string(REGEX REPLACE "\\.cpp$" "" name ${name})
        string(REPLACE "/" "_" name ${name})
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
        target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        target_compile_definitions(${name} PRIVATE OECS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
        # Test bodies take three times as long to compile optimised, and spend their time in the libraries.
        target_compile_options(${name} PRIVATE -O0)
        target_link_libraries(${name} PRIVATE Qt6::Test ${arg_LINK})
        oecs_warnings(${name})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES LABELS "${arg_LABEL}" TIMEOUT 600 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
    endforeach()
endfunction()

add_subdirectory(engine)
