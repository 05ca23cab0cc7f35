# EnTT is only a peer: nothing else links it, and only the benchmarks and the linter build this.
find_package(EnTT 3.16 QUIET CONFIG)
if(NOT TARGET EnTT::EnTT)
    return()
endif()

add_executable(oecs-bench-entt EXCLUDE_FROM_ALL main.cpp frame.cpp passes.cpp structure.cpp changes.cpp costs.cpp)
target_include_directories(oecs-bench-entt PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(oecs-bench-entt PRIVATE -O3)
target_compile_definitions(oecs-bench-entt PRIVATE
    OECS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" OECS_COMPILER="${CMAKE_CXX_COMPILER}"
    OECS_ENTT_HEADERS="$<TARGET_PROPERTY:EnTT::EnTT,INTERFACE_INCLUDE_DIRECTORIES>")
target_link_libraries(oecs-bench-entt PRIVATE oecs::engine EnTT::EnTT)
oecs_warnings(oecs-bench-entt)

add_executable(quickstart-entt EXCLUDE_FROM_ALL quickstart.cpp)
set_target_properties(quickstart-entt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
target_link_libraries(quickstart-entt PRIVATE EnTT::EnTT)
target_compile_features(quickstart-entt PRIVATE cxx_std_20)
oecs_warnings(quickstart-entt)
add_dependencies(benchmarks oecs-bench-entt quickstart-entt)
