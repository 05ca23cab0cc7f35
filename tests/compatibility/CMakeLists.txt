# What version 1 promised: its files open, and a program written for its API compiles.
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/api_1_0/CMakeLists.txt)
    add_subdirectory(api_1_0)
endif()
