find_package(EnTT QUIET CONFIG)
if(NOT TARGET EnTT::EnTT)
    return()
endif()

# The same game twice: as it is shipped, and with the debugger built in.
foreach(build IN ITEMS shipped debugged)
    add_library(bench_entt_${build} STATIC EXCLUDE_FROM_ALL game.cpp)
    target_link_libraries(bench_entt_${build} PRIVATE EnTT::EnTT)
    target_compile_features(bench_entt_${build} PRIVATE cxx_std_20)
    target_compile_options(bench_entt_${build} PRIVATE -falign-functions=64 -falign-loops=32)
    oecs_warnings(bench_entt_${build})
endforeach()
oecs_debug_entt(bench_entt_debugged)
target_include_directories(bench_entt_shipped PRIVATE ${PROJECT_SOURCE_DIR}/engine)
# Other names keep the two games apart in one program.
target_compile_definitions(bench_entt_shipped PRIVATE OECS_ENTT_OFF entt_bench=entt_bench_shipped
                           EnttDebugger=ShippedDebugger)

add_executable(oecs-bench-foreign EXCLUDE_FROM_ALL main.cpp)
target_include_directories(oecs-bench-foreign PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/engine)
target_compile_features(oecs-bench-foreign PRIVATE cxx_std_20)
target_link_libraries(oecs-bench-foreign PRIVATE bench_entt_shipped bench_entt_debugged)
oecs_warnings(oecs-bench-foreign)
add_dependencies(benchmarks oecs-bench-foreign)
