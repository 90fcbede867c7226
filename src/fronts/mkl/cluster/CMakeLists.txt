# oneMKL's cluster DFT, in C and Fortran. It links no MPI, and uses the program's.
add_library(anyfft_cdft_objects OBJECT descriptor.cpp fortran.cpp functions.cpp settings.cpp)
target_link_libraries(anyfft_cdft_objects PRIVATE anyfft_descriptor anyfft_mpi_engine)

# It finds the size of Fortran's integers as libanyfft_fortran_rt does, so it can be preloaded too.
add_library(anyfft_cdft SHARED ../fortran/rt.cpp)
add_library(AnyFFT::cdft ALIAS anyfft_cdft)
anyfft_public_library(anyfft_cdft Dfti* dfti* DFTI*)
target_include_directories(anyfft_cdft PUBLIC ${PROJECT_SOURCE_DIR}/compat)
target_link_libraries(anyfft_cdft PUBLIC anyfft_dfti PRIVATE anyfft_cdft_objects anyfft_descriptor anyfft_programs_mpi)

foreach(target anyfft_cdft_objects anyfft_cdft)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()
