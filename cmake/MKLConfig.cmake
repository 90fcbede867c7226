# Answers find_package(MKL) with AnyFFT, for builds configured with -DMKL_DIR=<this folder>.
include(${CMAKE_CURRENT_LIST_DIR}/../AnyFFTConfig.cmake)
get_target_property(MKL_INCLUDE AnyFFT::dfti INTERFACE_INCLUDE_DIRECTORIES)

# Defines MKL::<name> as our target, followed by those of Intel's libraries that are under MKL_ROOT or
# $MKLROOT. A program depends on those only if it calls another domain than the DFT.
function(_anyfft_stand_in name ours)
  if(TARGET MKL::${name} OR NOT TARGET ${ours})
    return()
  endif()
  add_library(MKL::${name} INTERFACE IMPORTED)
  set(libraries ${ours} AnyFFT::service)
  foreach(library IN LISTS ARGN)
    find_library(ANYFFT_INTEL_${library} ${library} PATHS ${MKL_ROOT} ENV MKLROOT PATH_SUFFIXES lib lib/intel64 NO_DEFAULT_PATH)
    if(ANYFFT_INTEL_${library})
      cmake_path(GET ANYFFT_INTEL_${library} PARENT_PATH folder)
      list(APPEND intels "${ANYFFT_INTEL_${library}}")
    endif()
  endforeach()
  find_path(ANYFFT_INTEL_INCLUDE mkl_blas.h PATHS ${MKL_ROOT} ENV MKLROOT PATH_SUFFIXES include NO_DEFAULT_PATH)
  if(intels AND ANYFFT_INTEL_INCLUDE)
    list(JOIN intels "," files)
    add_library(AnyFFT::intel_${name} INTERFACE IMPORTED)
    set_target_properties(AnyFFT::intel_${name} PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${ANYFFT_INTEL_INCLUDE}"
      INTERFACE_LINK_LIBRARIES "-Wl,--push-state,--as-needed,${files},--pop-state,-rpath,${folder}")
    list(APPEND libraries AnyFFT::intel_${name})
  endif()
  set_target_properties(MKL::${name} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
endfunction()

_anyfft_stand_in(MKL AnyFFT::dfti mkl_rt)
_anyfft_stand_in(MKL_SYCL::DFT AnyFFT::sycl mkl_rt)
_anyfft_stand_in(MKL_SYCL AnyFFT::sycl mkl_sycl_blas mkl_sycl_lapack mkl_sycl_rng mkl_sycl_sparse mkl_sycl_stats mkl_sycl_vm mkl_rt)
if(TARGET MKL::MKL_SYCL AND NOT TARGET MKL::MKL_DPCPP)
  add_library(MKL::MKL_DPCPP ALIAS MKL::MKL_SYCL)
endif()
