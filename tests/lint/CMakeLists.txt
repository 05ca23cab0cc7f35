add_test(NAME lint_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/lint_test.py)
set_tests_properties(lint_test PROPERTIES LABELS lint TIMEOUT 1500
                     ENVIRONMENT "OECS_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/install")
