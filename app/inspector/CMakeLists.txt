# The window without its main, which the tests drive too.
qt_add_library(oecs_window STATIC window.cpp window.hpp)
target_link_libraries(oecs_window PUBLIC oecs_models oecs_modelsplugin oecs_qml)
oecs_warnings(oecs_window)

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/* ${PROJECT_SOURCE_DIR}/resources/samples/*)
qt_add_resources(oecs_window oecs_resources PREFIX /oecs BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
qt_add_resources(oecs_window oecs_manual PREFIX /oecs BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

add_library(oecs_window_main OBJECT main.cpp)
target_compile_definitions(oecs_window_main PRIVATE OECS_VERSION="${PROJECT_VERSION}")
target_link_libraries(oecs_window_main PRIVATE oecs_window)
oecs_warnings(oecs_window_main)

add_executable(oecs-inspector)
target_link_libraries(oecs-inspector PRIVATE oecs_window_main oecs_window oecs_games)
# The Why panel runs steps again in this program.
add_dependencies(oecs-inspector oecs)

# The same with one more game, for following docs/bug-hunt.md.
add_executable(bug-hunt)
target_link_libraries(bug-hunt PRIVATE oecs_window_main oecs_window oecs_games)
oecs_link_games(bug-hunt PRIVATE bughunt)
set_target_properties(bug-hunt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
