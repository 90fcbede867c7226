# The engine takes only declarations from this build's MPI, and calls whichever mpi_library() is linked with it.
add_library(anyfft_mpi_engine STATIC
  blocks.cpp plan.cpp problem.cpp ../core/roots.cpp ../os/linux/shared_memory.cpp
  planner/chunking.cpp planner/distribution.cpp planner/exchange.cpp planner/folding.cpp planner/outline.cpp
  planner/route.cpp planner/schedule.cpp planner/stage.cpp planner/task.cpp planner/view.cpp
  runner/communicator.cpp runner/cuda.cpp runner/device.cpp runner/host.cpp runner/runner.cpp runner/twiddler.cpp)
target_link_libraries(anyfft_mpi_engine PUBLIC anyfft anyfft_os)
target_include_directories(anyfft_mpi_engine SYSTEM PUBLIC ${MPI_CXX_INCLUDE_DIRS})
target_compile_definitions(anyfft_mpi_engine PUBLIC ${MPI_CXX_COMPILE_DEFINITIONS})

# The engine on the MPI that the program has, for the fronts that stand in for another library.
add_library(anyfft_programs_mpi OBJECT runner/programs_mpi.cpp)
target_link_libraries(anyfft_programs_mpi PUBLIC anyfft_mpi_engine)

# As objects, so that the tests and the benchmark can reach what the library does not export.
add_library(anyfft_mpi_objects OBJECT c_api.cpp runner/linked_mpi.cpp)
target_link_libraries(anyfft_mpi_objects PUBLIC anyfft_mpi_engine MPI::MPI_CXX)

# The distributed halves of the fronts add their sources to it.
add_library(anyfft_mpi SHARED ../legacy/release_0_1_mpi.cpp)
add_library(AnyFFT::mpi ALIAS anyfft_mpi)
target_include_directories(anyfft_mpi PUBLIC ${PROJECT_SOURCE_DIR}/compat)
target_link_libraries(anyfft_mpi PUBLIC anyfft MPI::MPI_CXX PRIVATE anyfft_mpi_objects)
anyfft_public_library(anyfft_mpi VERSION_SCRIPT anyfft_mpi.map)
target_link_options(anyfft_mpi PRIVATE LINKER:--as-needed)  # MPI's C++ bindings are not used.

foreach(target anyfft_mpi_engine anyfft_programs_mpi anyfft_mpi_objects anyfft_mpi)
  target_compile_definitions(${target} PRIVATE ANYFFT_BUILDING)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()

if(ANYFFT_EXAMPLES)
  add_executable(anyfft-poisson ${PROJECT_SOURCE_DIR}/examples/mpi/poisson.cpp)
  target_link_libraries(anyfft-poisson PRIVATE anyfft_mpi)
endif()
