add_custom_target(benchmarks)

add_executable(oecs-bench main.cpp queries.cpp systems.cpp history.cpp growth.cpp)
target_include_directories(oecs-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
# As games are built. A workload and its peer are in one file, so they have the same flags.
target_compile_options(oecs-bench PRIVATE -O3)
target_link_libraries(oecs-bench PRIVATE oecs::debug)
oecs_warnings(oecs-bench)
add_dependencies(benchmarks oecs-bench)

add_executable(oecs-bench-import import.cpp)
target_include_directories(oecs-bench-import PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(oecs-bench-import PRIVATE OECS_PROGRAM="$<TARGET_FILE:oecs>")
target_link_libraries(oecs-bench-import PRIVATE oecs::tables)
oecs_warnings(oecs-bench-import)
add_dependencies(benchmarks oecs-bench-import oecs)

add_executable(oecs-bench-attach attach.cpp)
target_include_directories(oecs-bench-attach PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(oecs-bench-attach PRIVATE oecs::debug oecs_games)
oecs_warnings(oecs-bench-attach)
add_dependencies(benchmarks oecs-bench-attach)

# A folder whose name begins with "window" needs the inspector.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    if(TARGET oecs_window OR NOT folder MATCHES "^window")
        add_subdirectory(${folder})
    endif()
endforeach()
