# <anyfft/device.hpp> on the host and under nvcc. tests/sycl builds sycl_test.cpp.
add_executable(device_tests host_test.cpp)
target_link_libraries(device_tests PRIVATE anyfft_verify anyfft GTest::gtest_main)
target_compile_options(device_tests PRIVATE -Og)
add_test(NAME device COMMAND device_tests)

add_test(NAME device-refusals COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/refusals.sh ${CMAKE_CXX_COMPILER})

if(ANYFFT_NVCC)
  anyfft_cuda_program(device_cuda_tests cuda_test.cu -std=c++20 --expt-relaxed-constexpr -arch=compute_75
    -I${PROJECT_SOURCE_DIR}/tests -I${PROJECT_SOURCE_DIR}/src
    -isystem $<TARGET_PROPERTY:GTest::gtest,INTERFACE_INCLUDE_DIRECTORIES>
    $<TARGET_FILE:anyfft_verify> $<TARGET_FILE:anyfft_os> -Xlinker $<TARGET_FILE:anyfft> -Xlinker $<TARGET_FILE:GTest::gtest>
    -Xlinker -rpath,$<TARGET_FILE_DIR:GTest::gtest>)
  anyfft_cuda_program(anyfft-demo-cuda ../../examples/filter.cu -std=c++17 -arch=compute_75)
  add_test(NAME device-cuda COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/device_cuda_tests)
  add_test(NAME demo-cuda COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/anyfft-demo-cuda)
  set_tests_properties(device-cuda demo-cuda PROPERTIES SKIP_RETURN_CODE 77)
endif()
