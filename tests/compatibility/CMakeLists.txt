# What version 1 promised: its files open, its flags are taken, and the code of its manual works.
add_test(NAME compatibility_flags_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/flags_test.py)
set_tests_properties(compatibility_flags_test PROPERTIES LABELS compatibility
                     ENVIRONMENT "OECS_BUILD_DIR=${PROJECT_BINARY_DIR};QT_QPA_PLATFORM=offscreen")

# The files in fixtures/ are never changed or written anew. A later version adds a folder of its own.
oecs_add_tests(museum_test.cpp gallery_test.cpp LINK oecs::debug LABEL compatibility)
oecs_add_packed_test(files_test.py)

if(OECS_INSTALL)
    oecs_add_packed_test(manual_test.py)
endif()
