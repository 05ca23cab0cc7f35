include(cmake/debug_entt.cmake)

oecs_add_library(engine types schema core systems io snapshot)
target_include_directories(oecs_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(oecs_engine PUBLIC cxx_std_20)
# Fused multiply-add would make results depend on the processor.
target_compile_options(oecs_engine PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>
                                          $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)

# Found by their headers: Debian's CMake package for msgpack-cxx asks for Boost, and version 6 renamed it.
find_path(OECS_MSGPACK_INCLUDE_DIR msgpack.hpp REQUIRED DOC "The folder of msgpack-cxx's headers")
find_path(OECS_XXHASH_INCLUDE_DIR xxhash.h REQUIRED DOC "The folder of xxHash's header")
target_include_directories(oecs_engine SYSTEM PRIVATE ${OECS_MSGPACK_INCLUDE_DIR} ${OECS_XXHASH_INCLUDE_DIR})
set_source_files_properties(oecs/io/pack_parser.cpp oecs/io/pack_writer.cpp
                            PROPERTIES COMPILE_DEFINITIONS MSGPACK_NO_BOOST)

set_source_files_properties(oecs/io/avx2.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

option(OECS_THREADS "Let system groups use threads, if oneTBB is found" ON)
if(OECS_THREADS)
    find_package(TBB QUIET)
endif()
if(OECS_THREADS AND TARGET TBB::tbb)
    target_link_libraries(oecs_engine PRIVATE TBB::tbb)
    # The library itself is not built with ThreadSanitizer, so its inline half must not be either.
    set_source_files_properties(oecs/systems/workers.cpp PROPERTIES COMPILE_DEFINITIONS OECS_WITH_TBB
        SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-sanitize=thread>)
endif()

oecs_add_library(history history control)
target_link_libraries(oecs_history PUBLIC oecs::engine)
# Without zstd, as when cross-compiling for Windows on Debian, recordings are written uncompressed.
find_path(OECS_ZSTD_INCLUDE_DIR zstd.h DOC "The folder of zstd's header")
find_library(OECS_ZSTD_LIBRARY zstd DOC "libzstd")
if(OECS_TOOLS OR (OECS_ZSTD_INCLUDE_DIR AND OECS_ZSTD_LIBRARY))
    oecs_use(oecs_history PACKAGE libzstd-dev HEADER zstd.h LIBRARY zstd)
    set_source_files_properties(oecs/history/store/compression.cpp PROPERTIES COMPILE_DEFINITIONS OECS_WITH_ZSTD)
endif()
find_package(Threads REQUIRED)
target_link_libraries(oecs_history PRIVATE ${CMAKE_THREAD_LIBS_INIT})
# These loops decide what recording costs, and GCC 12 vectorises them only at -O3.
set_source_files_properties(oecs/history/rows/planes.cpp oecs/history/rows/row_scan.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O3> SKIP_PRECOMPILE_HEADERS ON)

if(on_linux)
    oecs_add_library(tables tables)
    target_link_libraries(oecs_tables PUBLIC oecs::engine)
    oecs_use(oecs_tables PACKAGE liblz4-dev HEADER lz4.h LIBRARY lz4)

    oecs_add_library(agent remote WITHOUT remote/mirror remote/plugins)
    target_link_libraries(oecs_agent PUBLIC oecs::history)

    oecs_add_library(probe probe)
    target_link_libraries(oecs_probe PUBLIC oecs::history PRIVATE ${CMAKE_DL_LIBS})
    oecs_use(oecs_probe PACKAGE libdw-dev HEADER elfutils/libdwfl.h LIBRARY dw)

    # Its links are private, so that a game on another ECS keeps its own language level and floating-point flags.
    oecs_add_library(foreign foreign)
    target_link_libraries(oecs_foreign PRIVATE oecs::agent oecs::probe)
    target_include_directories(oecs_foreign INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                                      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_source_files_properties(oecs/foreign/column.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

    # host/ has no library of its own, which a linker could drop or put behind the C++ library. It has to come first,
    # to see where exceptions are thrown.
    oecs_add_library(debug host debug why remote/mirror remote/plugins)
    set_source_files_properties(oecs/host/installation.cpp PROPERTIES COMPILE_DEFINITIONS
                                "OECS_TO_PROGRAMS=\"${oecs_to_programs}\";OECS_TO_HEADERS=\"${oecs_to_headers}\"")
    target_link_libraries(oecs_debug PUBLIC oecs::agent oecs::tables PRIVATE oecs::probe ${CMAKE_DL_LIBS})

    foreach(library IN ITEMS oecs_tables oecs_agent oecs_probe oecs_foreign oecs_debug)
        oecs_use(${library} PACKAGE libfmt-dev HEADER fmt/format.h LIBRARY fmt)
    endforeach()
endif()

if(on_linux AND OECS_TOOLS)
    add_subdirectory(lint)
endif()
