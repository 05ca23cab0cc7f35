file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
qt_add_library(oecs_models STATIC)
set_target_properties(oecs_models PROPERTIES AUTOMOC ON)
qt_add_qml_module(oecs_models URI Oecs.Models VERSION 1.0 RESOURCE_PREFIX /qt/qml DEPENDENCIES QtQuick SOURCES ${sources})
# The generated type registration includes each header by its bare name.
list(TRANSFORM sources REPLACE "/[^/]+$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
target_include_directories(oecs_models PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${folders})
# The engine has members named emit and slots.
target_compile_definitions(oecs_models PUBLIC QT_NO_KEYWORDS)
target_link_libraries(oecs_models PUBLIC Qt6::Quick oecs::debug oecs::tables)
oecs_warnings(oecs_models)
oecs_precompile(oecs_models PRIVATE <oecs/oecs.hpp> <oecs/debug/session.hpp> <oecs/history/timeline.hpp>
                <QAbstractItemModel> <QLocale> <QPainter> <QPointer> <QQuickPaintedItem> <QTimer> <QVariant>)
oecs_batch(oecs_models)
