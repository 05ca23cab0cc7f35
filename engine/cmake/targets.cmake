# Gives one of this project's own targets its warnings.
function(oecs_warnings target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${OECS_WARNINGS_AS_ERRORS})
endfunction()

# oecs_precompile(TARGET HEADER...) or (TARGET REUSE_FROM OTHER) shortens the time that TARGET takes to compile.
# clang-tidy reads its sources without, and so still finds an include that is missing.
set(CMAKE_PCH_PROLOGUE "") # which would make them system headers, free of warnings
function(oecs_precompile target)
    if(OECS_PRECOMPILE)
        target_precompile_headers(${target} ${ARGN})
        if(oecs_engine IN_LIST ARGN) # GCC wants the very flags that the header was compiled with
            target_compile_definitions(${target} PRIVATE oecs_engine_EXPORTS)
            target_compile_options(${target} PRIVATE -fPIC)
        endif()
    endif()
endfunction()

# oecs_add_library(NAME PART...) makes oecs::NAME from every source in those folders of engine/oecs.
# Without OECS_TOOLS, any but the engine is built only if something links it.
function(oecs_add_library name)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/engine/oecs/\\1/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    if(OECS_SHARED)
        add_library(oecs_${name} SHARED ${sources})
        target_link_options(oecs_${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
    else()
        add_library(oecs_${name} STATIC ${sources})
    endif()
    target_compile_options(oecs_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-semantic-interposition>)
    add_library(oecs::${name} ALIAS oecs_${name})
    set_target_properties(oecs_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${name})
    # Inline code knows the layout of the engine's classes, so each minor version has an ABI of its own.
    set_target_properties(oecs_${name} PROPERTIES VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(OECS_TOOLS OR name STREQUAL "engine")
        set_property(GLOBAL APPEND PROPERTY OECS_LIBRARIES oecs_${name})
    else()
        set_target_properties(oecs_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    oecs_warnings(oecs_${name})
    if(name STREQUAL "engine")
        oecs_precompile(oecs_engine PRIVATE <oecs/oecs.hpp> <oecs/core/state.hpp> <bit> <charconv> <cmath> <set>)
        list(FILTER sources INCLUDE REGEX "/oecs/types/") # which include next to nothing
        set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    else()
        oecs_precompile(oecs_${name} REUSE_FROM oecs_engine)
    endif()
endfunction()

# oecs_lacks(TARGET WHAT PACKAGE) refuses to build TARGET. Where that is optional, only those who link it are stopped.
function(oecs_lacks target what package)
    string(REPLACE "oecs_" "oecs::" alias ${target})
    set(complaint "${alias} needs ${what}, which was not found. Install it (Debian: ${package}) and run CMake again.")
    get_target_property(optional ${target} EXCLUDE_FROM_ALL)
    if(NOT optional)
        message(FATAL_ERROR "${complaint}")
    endif()
    string(MAKE_C_IDENTIFIER "${target}_lacks_${what}" refusal)
    add_custom_target(${refusal} COMMAND ${CMAKE_COMMAND} -E echo "${complaint}" COMMAND ${CMAKE_COMMAND} -E false
                      COMMENT "Checking what ${alias} needs" VERBATIM)
    add_dependencies(${target} ${refusal})
endfunction()

# oecs_use(TARGET PACKAGE debian-package [HEADER file] [LIBRARY name] [HINTS folder...]) finds a third-party library
# and gives it to TARGET alone.
function(oecs_use target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE;HEADER;LIBRARY" HINTS)
    if(arg_HEADER)
        cmake_path(GET arg_HEADER STEM stem)
        string(TOUPPER OECS_${stem}_INCLUDE_DIR folder)
        find_path(${folder} ${arg_HEADER} HINTS ${arg_HINTS} DOC "The folder that holds ${arg_HEADER}")
        if(${folder})
            target_include_directories(${target} SYSTEM PRIVATE ${${folder}})
        else()
            oecs_lacks(${target} ${arg_HEADER} ${arg_PACKAGE})
        endif()
    endif()
    if(arg_LIBRARY)
        string(TOUPPER OECS_${arg_LIBRARY}_LIBRARY library)
        find_library(${library} ${arg_LIBRARY} HINTS ${arg_HINTS} DOC "lib${arg_LIBRARY}")
        if(${library})
            target_link_libraries(${target} PRIVATE ${${library}})
        else()
            oecs_lacks(${target} lib${arg_LIBRARY} ${arg_PACKAGE})
        endif()
    endif()
endfunction()
