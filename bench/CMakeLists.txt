find_package(CLI11 CONFIG REQUIRED)
add_compile_options(-Wall -Wextra)

add_library(anyfft_bench_suite STATIC cases.cpp options.cpp suite.cpp)
target_link_libraries(anyfft_bench_suite PUBLIC anyfft_verify anyfft PRIVATE CLI11::CLI11)
target_compile_definitions(anyfft_bench_suite
  PUBLIC ANYFFT_CASES="${CMAKE_CURRENT_SOURCE_DIR}" PRIVATE ANYFFT_WISDOM="${PROJECT_BINARY_DIR}/fftw-wisdom")
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0)  # A third of the compile time.

add_executable(anyfft-bench cpu.cpp)
target_link_libraries(anyfft-bench PRIVATE anyfft_bench_suite ${CMAKE_DL_LIBS})
target_compile_definitions(anyfft-bench PRIVATE ANYFFT_FFTW="$<TARGET_FILE_DIR:anyfft_fftw3>")
add_dependencies(anyfft-bench anyfft_dfti anyfft_fftw3 anyfft_fftw3f)

add_executable(anyfft-bench-gpu gpu.cpp gpu_engine.cpp)
target_link_libraries(anyfft-bench-gpu PRIVATE anyfft_bench_suite Threads::Threads ${CMAKE_DL_LIBS})

add_executable(anyfft-bench-as-intel gpu.cpp gpu_as_intel.cpp)
target_include_directories(anyfft-bench-as-intel PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(anyfft-bench-as-intel PRIVATE anyfft_objects anyfft_bench_suite Threads::Threads ${CMAKE_DL_LIBS})

if(TARGET anyfft_sycl AND ANYFFT_INTEL_SYCL)
  add_sycl_target(anyfft-bench-sycl anyfft-bench-sycl anyfft_sycl anyfft_bench_suite)
endif()

if(TARGET anyfft_mpi)
  add_subdirectory(mpi)
endif()

# Built only when asked for, since they need more than the toolchain: kernels for NVIDIA GPUs, or cuFFTDx.
if(TARGET anyfft_sycl)
  add_custom_target(anyfft-bench-portable USES_TERMINAL
    COMMAND ${CMAKE_COMMAND} --build ${sycl_binary_dir} --target anyfft-bench-portable)
  add_dependencies(anyfft-bench-portable anyfft_sycl anyfft_bench_suite)
endif()
set(ANYFFT_MATHDX "" CACHE PATH "The folder of NVIDIA's MathDx, for the benchmark of the fused filter")
if(ANYFFT_NVCC AND ANYFFT_MATHDX)
  anyfft_cuda_program(anyfft-bench-filter filter.cu -std=c++20 -O2 -arch=sm_90 -I${PROJECT_SOURCE_DIR}/src
    -I${ANYFFT_MATHDX}/include -I${ANYFFT_MATHDX}/external/cutlass/include
    $<TARGET_FILE:anyfft_verify> $<TARGET_FILE:anyfft_os> -Xlinker $<TARGET_FILE:anyfft> -lcufft)
endif()

# For jobs.py. The jobs that are written by hand get every instruction of this machine.
add_library(anyfft-bench-jobs MODULE jobs/by_hand.cpp jobs/timers.cpp)
target_link_libraries(anyfft-bench-jobs PRIVATE anyfft_verify anyfft ${CMAKE_DL_LIBS})
target_compile_definitions(anyfft-bench-jobs PRIVATE ANYFFT_WISDOM="${PROJECT_BINARY_DIR}/fftw-wisdom")
target_compile_options(anyfft-bench-jobs PRIVATE -O3 -ffp-contract=fast $<$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>:-march=native>)
