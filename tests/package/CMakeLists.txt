# A user's project, which check.sh builds against the installed package.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES C CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_executable(dfti dfti.c)
if(MKL_DIR)  # As written for Intel's library.
  find_package(MKL 2024 CONFIG REQUIRED)
  target_link_libraries(dfti PRIVATE MKL::MKL)
  add_executable(beside_intel beside_intel.c)
  target_link_libraries(beside_intel PRIVATE MKL::MKL)
  add_executable(sycl sycl.cpp)
  target_link_libraries(sycl PRIVATE MKL::MKL_SYCL::RNG MKL::MKL_SYCL)
else()
  find_package(AnyFFT 0.1 REQUIRED COMPONENTS dfti sycl)
  target_link_libraries(dfti PRIVATE AnyFFT::dfti)
  add_executable(native native.cpp)
  target_link_libraries(native PRIVATE AnyFFT::anyfft)
endif()
