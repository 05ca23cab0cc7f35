# oecs_add_game(NAME SOURCES source... [FILES file...]) makes the target NAME: a game module, which a program can link
# or load. FILES are built into it under their own names, where Module::files() finds them; View.qml is its view.
# A module shares the engine with its program, so with a static engine the game is static too, and can only be linked.
function(oecs_add_game name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FILES")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "oecs_add_game(${name}): expected SOURCES source... [FILES file...]")
    endif()

    get_target_property(engine_type oecs::engine TYPE)
    string(REPLACE _LIBRARY "" kind ${engine_type})
    add_library(${name} ${kind} ${arg_SOURCES})
    target_link_libraries(${name} PUBLIC oecs::engine)
    # Hidden, so that two versions of a module can be loaded at once without sharing a description.
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        # A square root that may set errno, or a choice that may trap, keeps a behaviour from being vectorised.
        # Neither flag changes a result.
        target_compile_options(${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-math-errno -fno-trapping-math
                                               $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    endif()

    if(arg_FILES)
        set(paths "")
        set(names "")
        foreach(file IN LISTS arg_FILES)
            cmake_path(ABSOLUTE_PATH file NORMALIZE)
            cmake_path(GET file FILENAME file_name)
            if(file_name IN_LIST names)
                message(FATAL_ERROR "oecs_add_game(${name}): two FILES are called ${file_name}")
            endif()
            list(APPEND names "${file_name}")
            list(APPEND paths "${file}")
        endforeach()
        set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_files.cpp")
        set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_files.cmake")
        add_custom_command(OUTPUT "${source}"
                           COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${source}" "-DFILES=${paths}" -P "${script}"
                           DEPENDS ${paths} "${script}"
                           COMMENT "Embedding the files of ${name}"
                           VERBATIM)
        target_sources(${name} PRIVATE "${source}")
    endif()
endfunction()

# oecs_link_games(TARGET PRIVATE|PUBLIC|INTERFACE game...) links game modules so that they register when the program
# starts. A plain link is not enough: the linker may drop a library of which no symbol is used.
function(oecs_link_games target scope)
    list(JOIN ARGN "," games)
    get_target_property(engine_type oecs::engine TYPE)
    if(engine_type STREQUAL "SHARED_LIBRARY")
        target_link_libraries(${target} ${scope} "$<LINK_LIBRARY:oecs_keep,${games}>")
    else()
        target_link_libraries(${target} ${scope} "$<LINK_LIBRARY:WHOLE_ARCHIVE,${games}>")
    endif()
endfunction()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(CMAKE_LINK_LIBRARY_USING_oecs_keep "LINKER:--push-state,--no-as-needed" "<LINK_ITEM>" "LINKER:--pop-state"
        CACHE INTERNAL "")
else()
    set(CMAKE_LINK_LIBRARY_USING_oecs_keep "<LINK_ITEM>" CACHE INTERNAL "")
endif()
set(CMAKE_LINK_LIBRARY_USING_oecs_keep_SUPPORTED TRUE CACHE INTERNAL "")
