# Part of the SYCL sub-build. Without Intel's library it is only linted.
include_directories(${root}bench ${root}include ${root}src)

add_executable(anyfft-bench-sycl main.cpp timer.cpp)
target_compile_definitions(anyfft-bench-sycl PRIVATE ANYFFT_CASES="${root}bench" ANYFFT_WITHOUT_MKL TIMER=our_timer)
target_link_libraries(anyfft-bench-sycl PRIVATE anyfft_sycl)

if(ANYFFT_INTEL_SYCL)
  find_library(INTEL_SYCL_DFT libmkl_sycl_dft.so.5 HINTS ${ANYFFT_INTEL_SYCL}/lib REQUIRED)
  add_library(intel_timer OBJECT timer.cpp)
  target_compile_definitions(intel_timer PRIVATE TIMER=intel_timer)
  target_include_directories(intel_timer SYSTEM PRIVATE ${ANYFFT_INTEL_SYCL}/include)
  # With the sequential layer Intel's thread count is 1, and we follow it.
  target_link_libraries(anyfft-bench-sycl PRIVATE intel_timer
    ${ANYFFT_BINARY_DIR}/bench/libanyfft_bench_suite.a ${ANYFFT_BINARY_DIR}/lib/libanyfft_verify.a
    ${ANYFFT_LIBRARY} ${INTEL_SYCL_DFT} mkl_intel_lp64 mkl_sequential mkl_core)
endif()

add_executable(anyfft-bench-portable ../gpu.cpp gpu_engine.cpp)
target_compile_definitions(anyfft-bench-portable PRIVATE ANYFFT_CASES="${root}bench")
target_link_libraries(anyfft-bench-portable PRIVATE
  ${ANYFFT_BINARY_DIR}/bench/libanyfft_bench_suite.a ${ANYFFT_BINARY_DIR}/lib/libanyfft_verify.a
  ${ANYFFT_OS_LIBRARY} ${ANYFFT_LIBRARY} ${CMAKE_DL_LIBS})
add_dependencies(anyfft-bench-portable anyfft_sycl)  # libanyfft loads it.
