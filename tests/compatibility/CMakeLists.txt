# What version 1 promised: its files open, and a program written for its API compiles.
add_subdirectory(api_1_0)
set_target_properties(compatibility_api_1_0 api_1_0_farm PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
foreach(target IN ITEMS compatibility_api_1_0 api_1_0_farm)
    target_compile_options(${target} PRIVATE -O0)
    oecs_warnings(${target})
endforeach()
# Sources that include much the same are compiled together, which takes a third of the time.
set_target_properties(compatibility_api_1_0 PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(api_1_0/schema.cpp api_1_0/core.cpp api_1_0/systems.cpp api_1_0/snapshot.cpp
                            DIRECTORY api_1_0 PROPERTIES UNITY_GROUP engine)
set_source_files_properties(api_1_0/tables.cpp api_1_0/history.cpp api_1_0/host.cpp api_1_0/debug.cpp api_1_0/remote.cpp
                            DIRECTORY api_1_0 PROPERTIES UNITY_GROUP tools)
add_test(NAME compatibility_api_1_0 COMMAND compatibility_api_1_0 $<TARGET_FILE:api_1_0_farm> ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(compatibility_api_1_0 PROPERTIES LABELS compatibility TIMEOUT 600
                     ENVIRONMENT OECS_SOCKET_DIR=${PROJECT_BINARY_DIR}/tests/sockets)

add_test(NAME compatibility_flags_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/flags_test.py)
set_tests_properties(compatibility_flags_test PROPERTIES LABELS compatibility
                     ENVIRONMENT "OECS_BUILD_DIR=${PROJECT_BINARY_DIR};QT_QPA_PLATFORM=offscreen")

# The files in fixtures/ are never changed or written anew. A later version adds a folder of its own.
oecs_add_tests(museum_test.cpp LINK oecs::debug LABEL compatibility)
oecs_add_packed_test(files_test.py)
