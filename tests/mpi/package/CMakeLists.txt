# A user's project, which check.sh builds against the installed package.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(MKL_DIR)
  find_package(MKL CONFIG REQUIRED)
  add_executable(distributed ../../package/distributed.cpp)
  target_link_libraries(distributed PRIVATE MKL::MKL_SYCL_DISTRIBUTED_DFT)

  enable_language(C)
  add_executable(cluster ../../run/on_cluster_dft.c)
  target_link_libraries(cluster PRIVATE MKL::MKL_CDFT AnyFFT::mpi_as_built m)
else()
  find_package(AnyFFT REQUIRED COMPONENTS mpi)
  add_executable(poisson ../../../examples/mpi/poisson.cpp)
  target_link_libraries(poisson PRIVATE AnyFFT::mpi)
endif()
