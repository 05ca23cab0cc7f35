# oecs_add_game(NAME SOURCES source... [FILES file...] [SCRIPTS folder]) makes the target NAME: a game module, which a
# program can link or load. FILES are built into it under their own names, where Module::files() finds them; View.qml is
# its view. SCRIPTS is as for oecs_add_scripts.
# A module shares the engine with its program, so with a static engine the game is static too, and can only be linked.
function(oecs_add_game name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCRIPTS" "SOURCES;FILES")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "oecs_add_game(${name}): expected SOURCES source... [FILES file...] [SCRIPTS folder]")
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

    oecs_add_scripts(${name} "${arg_SCRIPTS}")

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

# oecs_add_scripts(TARGET FOLDER) compiles the folder's .cpp files into a program or a game module. Beside it goes
# <file name>.scripts, which tells the inspector and agent.watch_scripts where the scripts are and how to compile them
# again: with the target's include paths, definitions, options and precompiled headers. Do not install that file.
function(oecs_add_scripts target folder)
    set(lines "compiler ${CMAKE_CXX_COMPILER}\n")
    set(scripts "")
    if(NOT folder STREQUAL "")
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        if(NOT IS_DIRECTORY "${folder}")
            message(FATAL_ERROR "the scripts of ${target}: there is no folder ${folder}")
        endif()
        string(REGEX REPLACE "([][*?])" "[\\1]" literal_folder "${folder}")
        file(GLOB scripts CONFIGURE_DEPENDS "${literal_folder}/*.cpp")
        list(FILTER scripts EXCLUDE REGEX "/\\.[^/]*$")
        target_sources(${target} PRIVATE ${scripts})
        string(APPEND lines "folder ${folder}\n")
    endif()

    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
        # So that a reloaded script can call the program's functions, as the compiled one does.
        set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
    endif()

    set(configurations ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    foreach(configuration IN ITEMS "" ${configurations})
        string(TOUPPER "CMAKE_CXX_FLAGS_${configuration}" variable)
        string(REGEX REPLACE "_$" "" variable ${variable})
        separate_arguments(flags NATIVE_COMMAND "${${variable}}")
        foreach(flag IN LISTS flags)
            string(REPLACE ">" "$<ANGLE-R>" flag "${flag}")
            if(configuration STREQUAL "")
                string(APPEND lines "flag ${flag}\n")
            else()
                string(APPEND lines "$<$<CONFIG:${configuration}>:flag ${flag}\n>")
            endif()
        endforeach()
    endforeach()
    set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
    string(APPEND lines "$<$<IN_LIST:${standard},23;26>:flag -std=c++${standard}\n>")
    foreach(source IN ITEMS "INCLUDE_DIRECTORIES=flag -I" "COMPILE_DEFINITIONS=flag -D" "COMPILE_OPTIONS=flag "
                            "PRECOMPILE_HEADERS=header ")
        string(REGEX MATCH "^(.*)=(.*)$" source "${source}")
        set(values "$<TARGET_PROPERTY:${target},${CMAKE_MATCH_1}>")
        string(APPEND lines "$<$<BOOL:${values}>:${CMAKE_MATCH_2}$<JOIN:${values},\n${CMAKE_MATCH_2}>\n>")
    endforeach()

    # Each script is noted whenever it is compiled, and the notes join the file when the target is linked. CMake allows
    # that only in the target's own folder. A script without a note is compiled again as soon as it is watched.
    set(options "$<TARGET_FILE:${target}>.scripts")
    get_target_property(home ${target} SOURCE_DIR)
    if(scripts AND CMAKE_SYSTEM_NAME STREQUAL Linux AND home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
        set(stem "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.notes/$<CONFIG>-")
        set(options "${stem}options")
        set(noting "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/note_script.cmake")
        set(notes "")
        foreach(script IN LISTS scripts)
            cmake_path(GET script FILENAME name)
            set(note "${stem}${name}.note")
            add_custom_command(OUTPUT "${note}"
                               COMMAND "${CMAKE_COMMAND}" "-DSCRIPT=${script}" "-DOPTIONS=${options}" "-DOUTPUT=${note}"
                                       "-DENGINE=$<TARGET_PROPERTY:oecs::engine,INTERFACE_INCLUDE_DIRECTORIES>"
                                       -P "${noting}"
                               DEPENDS "${script}" "${options}" DEPFILE "${note}.d"
                               COMMENT "Noting the contents of ${name}"
                               VERBATIM)
            list(APPEND notes "${note}")
        endforeach()
        target_sources(${target} PRIVATE ${notes})
        add_custom_command(TARGET ${target} POST_BUILD
                           COMMAND "${CMAKE_COMMAND}" -E cat "${options}" ${notes} > "$<TARGET_FILE:${target}>.scripts"
                           VERBATIM)
    endif()
    file(GENERATE OUTPUT "${options}" CONTENT "${lines}" CONDITION "$<COMPILE_LANGUAGE:CXX>" TARGET ${target})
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
