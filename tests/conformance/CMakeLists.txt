add_library(anyfft_conformance OBJECT big_test.cpp cases_test.cpp layouts_test.cpp lengths_test.cpp)
target_link_libraries(anyfft_conformance PUBLIC anyfft_test_support GTest::gtest)
set_source_files_properties(big_test.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fcx-limited-range")

add_executable(cpu_conformance cpu_main.cpp)
target_link_libraries(cpu_conformance PRIVATE anyfft_conformance anyfft)
