# As objects, so that the tests and the benchmark can reach what the library does not export.
add_library(anyfft_mpi_objects OBJECT
  commit.cpp communicator.cpp cuda.cpp descriptor.cpp host.cpp pipeline.cpp plan.cpp relay.cpp request.cpp route.cpp
  runner.cpp schedule.cpp split_lines.cpp
  ../core/factors.cpp ../core/roots.cpp)
target_compile_definitions(anyfft_mpi_objects PRIVATE ANYFFT_BUILDING)
target_compile_options(anyfft_mpi_objects PRIVATE -Wall -Wextra)
target_link_libraries(anyfft_mpi_objects PUBLIC anyfft_descriptor MPI::MPI_CXX Threads::Threads)
set_target_properties(anyfft_mpi_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(anyfft_mpi SHARED)
add_library(AnyFFT::mpi ALIAS anyfft_mpi)
target_include_directories(anyfft_mpi PUBLIC ${PROJECT_SOURCE_DIR}/compat)
target_link_libraries(anyfft_mpi PUBLIC anyfft MPI::MPI_CXX PRIVATE anyfft_mpi_objects)
anyfft_public_library(anyfft_mpi _ZN6anyfft3mpi* _ZNK6anyfft3mpi*
  _ZN6anyfft6detail6onemkl11Distributed[CD3]* _ZNK6anyfft6detail6onemkl11Distributed3get*
  _ZN6anyfft6detail6onemkl11Distributed6commit* _ZN6anyfft6detail6onemkl11Distributed7compute*)
target_link_options(anyfft_mpi PRIVATE LINKER:--as-needed)  # MPI's C++ bindings are not used.

if(ANYFFT_EXAMPLES)
  add_executable(anyfft-poisson ${PROJECT_SOURCE_DIR}/examples/mpi/poisson.cpp)
  target_link_libraries(anyfft-poisson PRIVATE anyfft_mpi)
endif()
