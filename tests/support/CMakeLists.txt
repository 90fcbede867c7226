# The checker, the reference and the timers. The benchmarks and the anyfft command use them too.
add_library(anyfft_test_support STATIC check.cpp problems.cpp reference.cpp shapes.cpp timing.cpp)
target_include_directories(anyfft_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/include)
# The reference takes most of the tests' time, so it is optimised in every build. With a limited range,
# complex products are inline.
target_compile_options(anyfft_test_support PRIVATE -O2 $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range> -fno-sanitize=all)
set_target_properties(anyfft_test_support PROPERTIES
  POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

if(ANYFFT_TESTS)
  add_executable(support_tests support_test.cpp)
  target_link_libraries(support_tests PRIVATE anyfft_test_support anyfft GTest::gtest_main)
  add_test(NAME support COMMAND support_tests)
endif()
