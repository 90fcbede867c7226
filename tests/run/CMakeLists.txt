# Programs that know nothing of AnyFFT. They find the toolchain's FFTW and oneMKL through an RPATH.
find_path(MKL_INCLUDE_DIR mkl_dfti.h REQUIRED)
cmake_path(SET peers NORMALIZE ${MKL_INCLUDE_DIR}/../lib)

# add_program(NAME SOURCE LIBRARY...)
function(add_program name source)
  add_executable(run_${name} ${source})
  target_include_directories(run_${name} SYSTEM PRIVATE ${MKL_INCLUDE_DIR})
  target_link_directories(run_${name} PRIVATE ${peers})
  target_link_options(run_${name} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(run_${name} PRIVATE ${ARGN} m)
  set_target_properties(run_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_program(fftw_pthreads on_fftw.c -lfftw3_threads -lfftw3f_threads -lfftw3 -lfftw3f -lfftw3l)
add_program(fftw_openmp on_fftw.c -lfftw3_omp -lfftw3f_omp -lfftw3 -lfftw3f -lfftw3l)
add_program(fftw_mpi on_fftw_mpi.c -lfftw3_mpi -lfftw3 -lmpi)
add_program(many_shapes many_shapes.c -lfftw3)
add_program(mkl_single on_mkl.c -lmkl_rt)
add_program(mkl_layers on_mkl.c -lmkl_intel_lp64 -lmkl_sequential -lmkl_core)
set(cluster -lmkl_cdft_core -lmkl_intel_lp64 -lmkl_sequential -lmkl_core -lmkl_blacs_intelmpi_lp64)
add_program(cluster on_cluster_dft.c ${cluster} -lmpi)
add_program(other_mpi on_mkl.c ${cluster} -lmpi_abi)  # The standard interface of MPI 5.

# A RUNPATH serves only the file that has it, so it shows on whose behalf dlopen() searches.
add_program(opens opens.c ${CMAKE_DL_LIBS})
target_link_options(run_opens PRIVATE LINKER:--enable-new-dtags)

add_program(static own_transforms.c -static)
add_program(fftw_inside own_transforms.c)
target_compile_definitions(run_fftw_inside PRIVATE FUNCTION=fftwf_execute)
add_program(fftw_stripped own_transforms.c -s)
target_compile_definitions(run_fftw_stripped PRIVATE CONSTANT="fftw_codelet_n1_4")
add_program(mkl_inside own_transforms.c)
target_compile_definitions(run_mkl_inside PRIVATE FUNCTION=DftiComputeForward)

anyfft_pytest(run ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(run PROPERTIES ENVIRONMENT "PROGRAMS=${CMAKE_CURRENT_BINARY_DIR};PEERS=${peers}")
