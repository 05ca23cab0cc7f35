option(OECS_DEBUG_ENTT "Build the debugger into the targets given to oecs_debug_entt; turn it off to ship a game" ON)

# oecs_debug_entt(TARGET [HEADERS] [NO_TYPE_HASH]) lets TARGET use <oecs/entt.hpp>. Give it every target that holds
# systems. HEADERS also names the systems that are defined in headers. NO_TYPE_HASH is for a game that has a partial
# specialisation of entt::type_hash itself. docs/entt.md explains both.
function(oecs_debug_entt target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "HEADERS;NO_TYPE_HASH" "" "")
    if(arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "oecs_debug_entt: ${arg_UNPARSED_ARGUMENTS} is neither HEADERS nor NO_TYPE_HASH")
    endif()
    set(headers "$<TARGET_PROPERTY:oecs::engine,INTERFACE_INCLUDE_DIRECTORIES>")
    if(NOT OECS_DEBUG_ENTT)
        target_include_directories(${target} SYSTEM PRIVATE "${headers}")
        target_compile_definitions(${target} PRIVATE OECS_ENTT_OFF)
        return()
    endif()
    if(NOT TARGET oecs::foreign OR NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$")
        message(FATAL_ERROR "oecs_debug_entt needs g++ or clang on Linux; set OECS_DEBUG_ENTT=OFF for this build")
    endif()
    # The property suits a target whichever signature of target_link_libraries it uses.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES oecs::foreign)
    get_target_property(kind ${target} TYPE)
    if(kind MATCHES "^(STATIC|OBJECT)_LIBRARY$")
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:oecs::foreign>)
    endif()

    # A plain -g does not lower a -g3, and raises a -g1.
    set(flags -g)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # What is not to be traced is in a file of specs, since clangd and clang-tidy would refuse those flags.
        set(traced sources)
        if(arg_HEADERS)
            set(traced headers)
        endif()
        list(APPEND flags -finstrument-functions -Wno-unused-command-line-argument
                          "-specs=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/entt_${traced}.specs")
    else()
        list(APPEND flags -fstandalone-debug -finstrument-functions-after-inlining)
    endif()
    if(NOT arg_NO_TYPE_HASH)
        list(APPEND flags "SHELL:-include oecs/foreign/entt_asks.hpp")
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()
