# A game on EnTT. Nothing else here needs EnTT, so without it this is left out.
find_package(EnTT QUIET CONFIG)
if(NOT TARGET EnTT::EnTT)
    return()
endif()

add_executable(moths main.cpp systems.cpp)
target_link_libraries(moths PRIVATE EnTT::EnTT)
oecs_debug_entt(moths)
set_target_properties(moths PROPERTIES CXX_STANDARD 17 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
oecs_warnings(moths)
