# A user's project, as written for Intel's library or for ours.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES C Fortran)

if(WITH_ANYFFT)
  find_package(AnyFFT REQUIRED COMPONENTS fortran_lp64)
  get_target_property(compat AnyFFT::fortran_lp64 INTERFACE_INCLUDE_DIRECTORIES)
  add_executable(spectrum ${compat}/mkl_dfti.f90 spectrum.f90)
  target_link_libraries(spectrum PRIVATE AnyFFT::fortran_lp64)
  return()
endif()

find_package(MKL CONFIG REQUIRED)
add_executable(spectrum ${MKL_INCLUDE}/mkl_dfti.f90 spectrum.f90)
target_link_libraries(spectrum PRIVATE MKL::MKL)
if(WITH_FFTW)
  add_executable(wrappers ../fftw_wrappers.c)
  target_link_libraries(wrappers PRIVATE MKL::MKL)
endif()
