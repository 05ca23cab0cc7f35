add_custom_target(benchmarks)

add_executable(oecs-bench main.cpp queries.cpp systems.cpp history.cpp)
target_include_directories(oecs-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
# As games are built. A workload and its peer are in one file, so they have the same flags.
target_compile_options(oecs-bench PRIVATE -O3)
target_link_libraries(oecs-bench PRIVATE oecs::debug)
oecs_warnings(oecs-bench)
add_dependencies(benchmarks oecs-bench)

add_subdirectory(scripts)
add_subdirectory(entt)
if(TARGET oecs_window)
    add_subdirectory(window)
endif()
