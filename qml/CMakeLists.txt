# oecs_add_qml_files(TARGET URI) makes a module of the QML files in the current folder. They are compiled when the
# window starts, which takes a moment; compiling them ahead would add a C++ file for each.
function(oecs_add_qml_files target uri)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.qml)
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
oecs_add_qml_files(oecs_qml Oecs.Window)
target_link_libraries(oecs_qml PUBLIC oecs_kit)

file(GLOB game_views CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/games/*/*.qml)
if(game_views)
    add_custom_target(game_views_qmllint COMMAND Qt6::qmllint -I ${QT_QML_OUTPUT_DIRECTORY} ${game_views}
                      DEPENDS all_qmltyperegistrations)
    add_dependencies(all_qmllint game_views_qmllint)
endif()
