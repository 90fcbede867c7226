add_executable(dfti_tests descriptor_test.cpp handles_test.cpp lifetime_test.cpp service_test.cpp)
target_compile_definitions(dfti_tests PRIVATE ANYFFT_WITHOUT_MKL)
target_link_libraries(dfti_tests PRIVATE anyfft_verify anyfft_dfti anyfft_service anyfft GTest::gtest_main)
add_test(NAME dfti COMMAND dfti_tests)
