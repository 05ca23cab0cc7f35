# The window without its main, which the tests drive too.
qt_add_library(oecs_window STATIC window.cpp window.hpp)
target_link_libraries(oecs_window PUBLIC oecs_models oecs_modelsplugin oecs_qml)
oecs_warnings(oecs_window)

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/* ${PROJECT_SOURCE_DIR}/resources/samples/*)
qt_add_resources(oecs_window oecs_resources PREFIX /oecs BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

add_executable(oecs-inspector main.cpp)
target_compile_definitions(oecs-inspector PRIVATE OECS_VERSION="${PROJECT_VERSION}")
target_link_libraries(oecs-inspector PRIVATE oecs_window oecs_games)
oecs_warnings(oecs-inspector)
