find_package(CLI11 2.1 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(oecs ${sources})
target_link_libraries(oecs PRIVATE oecs::debug oecs::tables oecs_games CLI11::CLI11)
# Optimising the argument parser would triple its compile time and save microseconds.
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS OECS_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0
                                                SKIP_PRECOMPILE_HEADERS ON)
oecs_warnings(oecs)
oecs_precompile(oecs REUSE_FROM oecs_engine)
oecs_batch(oecs)

# What `oecs new` writes.
set(template ${PROJECT_SOURCE_DIR}/resources/new-project)
file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${template}/* ${template}/scripts/*)
set(embed ${PROJECT_SOURCE_DIR}/engine/cmake/embed_files.cmake)
add_custom_command(OUTPUT template.cpp DEPENDS ${files} ${embed} COMMENT "Embedding the new project" VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=template.cpp -DBASE=${template} "-DFILES=${files}" -P ${embed})
target_sources(oecs PRIVATE template.cpp)
oecs_use(oecs PACKAGE libfmt-dev HEADER fmt/format.h LIBRARY fmt)
