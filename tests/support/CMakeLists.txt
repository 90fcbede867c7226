add_executable(verify_tests verify_test.cpp)
target_link_libraries(verify_tests PRIVATE anyfft_verify anyfft GTest::gtest_main)
add_test(NAME verify COMMAND verify_tests)
