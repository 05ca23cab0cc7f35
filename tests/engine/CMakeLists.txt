oecs_add_tests(types/*_test.cpp schema/*_test.cpp core/*_test.cpp systems/*_test.cpp snapshot/*_test.cpp
               LINK oecs::engine LABEL engine)
