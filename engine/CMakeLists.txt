oecs_add_library(engine types schema core systems snapshot)
target_include_directories(oecs_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(oecs_engine PUBLIC cxx_std_20)
# Fused multiply-add would make results depend on the processor.
target_compile_options(oecs_engine PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>
                                          $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
