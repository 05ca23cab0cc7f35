# Each source here must fail to compile, with a message that matches the expression on its first line.
set(check_syntax -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/engine)
# Quoted lines of source would show the messages of assertions that held.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND check_syntax -fno-diagnostics-show-caret)
else()
    list(APPEND check_syntax -fno-caret-diagnostics)
endif()

# A source with the line `// One short error` must give no second error, in under 20 lines with its quoted source.
string(REPEAT "[^\n]*\n" 20 twenty_lines)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    file(READ ${source} expected)
    string(FIND "${expected}" "// One short error" short)
    string(REGEX REPLACE "^// Expect: ([^\n]*)\n.*" "\\1" expected "${expected}")
    string(REPLACE ";" "." expected "${expected}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    if(short GREATER 0 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        add_test(NAME compile_fail_${name}
                 COMMAND ${CMAKE_CXX_COMPILER} ${check_syntax} -fdiagnostics-show-caret ${source})
        set_tests_properties(compile_fail_${name} PROPERTIES FAIL_REGULAR_EXPRESSION "^${twenty_lines};error: .*error: ")
    else()
        add_test(NAME compile_fail_${name} COMMAND ${CMAKE_CXX_COMPILER} ${check_syntax} ${source})
    endif()
    set_tests_properties(compile_fail_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endforeach()
