add_executable(checker_tests unit/regions_test.cpp)
target_link_libraries(checker_tests PRIVATE ferry_analysis GTest::gtest_main)
gtest_discover_tests(checker_tests)

ferry_add_lit_suite(checker)
