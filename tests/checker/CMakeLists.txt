add_executable(checker_tests unit/domains_test.cpp unit/regions_test.cpp)
target_link_libraries(checker_tests PRIVATE ferry_analysis GTest::gtest_main)
# Where libc++ is installed, its cxxabi.h lies among LLVM's headers and hides libstdc++'s.
target_compile_definitions(checker_tests PRIVATE GTEST_HAS_CXXABI_H_=0)
gtest_discover_tests(checker_tests)

ferry_add_lit_suite(checker)
