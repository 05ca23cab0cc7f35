# These drive CMake, compilers and the programs as a user would, so they have nothing of their own to compile.
set(tests fetch_content headers new_project)
if(TARGET oecs-inspector AND OECS_INSTALL)
    list(APPEND tests installed)
endif()
foreach(test IN LISTS tests)
    add_test(NAME install_${test}_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py)
    set_tests_properties(install_${test}_test PROPERTIES LABELS install TIMEOUT 1500
                         ENVIRONMENT "OECS_BUILD_DIR=${PROJECT_BINARY_DIR};QT_QPA_PLATFORM=offscreen")
endforeach()
