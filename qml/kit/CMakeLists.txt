set_source_files_properties(Theme.qml PROPERTIES QT_QML_SINGLETON_TYPE TRUE)
oecs_add_qml_files(oecs_kit Oecs.Kit *.qml)
