file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(simulation OBJECT ${sources})
target_include_directories(simulation PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(simulation PUBLIC Qt6::Test oecs::debug oecs::tables)
oecs_warnings(simulation)
oecs_batch(simulation)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
    # Under a sanitiser, the twin's maps are too slow without optimisation.
    target_compile_definitions(simulation PRIVATE QT_NO_EMIT=) # the macro would swallow World::emit
else()
    target_compile_options(simulation PRIVATE -O0)
    oecs_precompile(simulation REUSE_FROM test_headers)
endif()

# The label puts this one under the sanitisers, whose builds leave out the models.
oecs_add_tests(world_test.cpp LINK simulation LABEL engine)
if(TARGET oecs_models)
    oecs_add_tests(models_test.cpp LINK simulation oecs_models LABEL models)
endif()
