# libfftw3_mpi and libfftw3f_mpi, beside FFTW's other libraries. They link no MPI, and use the program's.
foreach(name fftw3 fftw3f)
  set(objects anyfft_${name}_mpi_objects)
  add_library(${objects} OBJECT blocks.cpp distributed_plan.cpp functions.cpp request.cpp)
  target_include_directories(${objects} PUBLIC ../include)
  target_compile_options(${objects} PRIVATE -Wall -Wextra)
  target_link_libraries(${objects} PRIVATE anyfft_mpi_engine)
  set_target_properties(${objects} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

  fftw_library(${name}_mpi)
  target_link_libraries(anyfft_${name}_mpi PUBLIC anyfft_${name} PRIVATE ${objects} anyfft_programs_mpi)
endforeach()
target_compile_definitions(anyfft_fftw3f_mpi_objects PRIVATE ANYFFT_FFTW_FLOAT)

configure_file(../include/fftw3-mpi.h ${built}/include/fftw3-mpi.h COPYONLY)
include(fortran_include.cmake)
write_mpi_fortran_include(${built}/include)
