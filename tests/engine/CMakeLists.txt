oecs_add_tests(types/*_test.cpp schema/*_test.cpp core/*_test.cpp systems/*_test.cpp snapshot/*_test.cpp
               LINK oecs::engine LABEL engine)
if(OECS_TOOLS)
    oecs_add_tests(tables/*_test.cpp history/*_test.cpp host/*_test.cpp debug/*_test.cpp remote/*_test.cpp
                   control/*_test.cpp
                   LINK oecs::debug oecs::tables LABEL engine)
    # A fault skips destructors, so these tests leak by design.
    set_property(TEST engine_host_faults_fault_barrier_test engine_host_modules_starting_test
                 APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
    target_sources(engine_debug_out_of_memory_test PRIVATE ../support/heap.cpp)
endif()
target_sources(engine_core_api_test PRIVATE core/api_other_source.cpp)
# Its two sources must name their shared header by one path, which objects from two checkouts' caches would not.
set_property(TARGET engine_core_api_test PROPERTY CXX_COMPILER_LAUNCHER "")
target_sources(engine_systems_memory_test PRIVATE ../support/heap.cpp)
if(OECS_TOOLS)
    add_subdirectory(why)
endif()
