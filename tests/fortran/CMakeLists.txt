# These build their programs as they run, with the command lines that users have.
find_program(ANYFFT_GFORTRAN NAMES x86_64-conda-linux-gnu-gfortran gfortran REQUIRED)
find_path(MKL_INCLUDE_DIR mkl_dfti.f90 REQUIRED)
cmake_path(SET peers NORMALIZE ${MKL_INCLUDE_DIR}/..)
anyfft_pytest(fortran ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(fortran PROPERTIES
  ENVIRONMENT "FC=${ANYFFT_GFORTRAN};CC=${CMAKE_C_COMPILER};LIBRARIES=${CMAKE_LIBRARY_OUTPUT_DIRECTORY};PEERS=${peers}")
