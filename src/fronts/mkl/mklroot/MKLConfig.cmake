# Answers find_package(MKL) for a build that takes this mklroot for Intel's. MKL::MKL is that of the package's own
# MKLConfig.cmake, with FFTW's interface and the Fortran service functions added.
get_filename_component(_anyfft_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(MKL_ROOT "${_anyfft_folder}/../../.." ABSOLUTE)
include(${MKL_ROOT}/../../cmake/AnyFFT/mkl/MKLConfig.cmake)
set(MKL_INCLUDE "${MKL_ROOT}/include")

if(TARGET MKL::MKL AND NOT TARGET AnyFFT::mkl_layer)
  get_target_property(_anyfft_width MKL::MKL INTERFACE_MKL_WIDTH)
  add_library(AnyFFT::mkl_layer SHARED IMPORTED)
  set_target_properties(AnyFFT::mkl_layer PROPERTIES IMPORTED_LOCATION "${MKL_ROOT}/lib/libmkl_intel_${_anyfft_width}.so")
  target_link_libraries(MKL::MKL INTERFACE AnyFFT::mkl_layer)
  target_include_directories(MKL::MKL INTERFACE "${MKL_INCLUDE}")
endif()
unset(_anyfft_folder)
unset(_anyfft_width)
