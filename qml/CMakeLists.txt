# oecs_add_qml_files(TARGET URI PATTERN) makes a module of the QML files that match, outside kit/. They are compiled
# when the window starts, which takes a moment; compiling them ahead would add a C++ file for each.
function(oecs_add_qml_files target uri pattern)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
    list(FILTER files EXCLUDE REGEX "^kit/")
    # The module itself is flat, so that a file can use a type of another feature's folder without an import.
    foreach(file IN LISTS files)
        cmake_path(GET file FILENAME name)
        set_source_files_properties(${file} PROPERTIES QT_RESOURCE_ALIAS ${name})
    endforeach()
    qt_add_library(${target} STATIC)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    qt_add_qml_module(${target} URI ${uri} VERSION 1.0 RESOURCE_PREFIX /qt/qml NO_PLUGIN NO_CACHEGEN
                      NO_GENERATE_QMLTYPES QML_FILES ${files})
    # Qt 6.4 names this file in the qmldir even when it makes none, and qmllint then misses it.
    string(REPLACE "." "/" folder ${uri})
    file(CONFIGURE OUTPUT ${QT_QML_OUTPUT_DIRECTORY}/${folder}/${target}.qmltypes
         CONTENT "import QtQuick.tooling 1.2\nModule {}\n")
endfunction()

add_subdirectory(kit)
oecs_add_qml_files(oecs_qml Oecs.Window */*.qml)
target_link_libraries(oecs_qml PUBLIC oecs_kit)

file(GLOB game_views CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/games/*/*.qml)
if(game_views)
    add_custom_target(game_views_qmllint COMMAND Qt6::qmllint -I ${QT_QML_OUTPUT_DIRECTORY} ${game_views}
                      DEPENDS all_qmltyperegistrations)
    add_dependencies(all_qmllint game_views_qmllint)
endif()
