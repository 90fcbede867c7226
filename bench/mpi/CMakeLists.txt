add_executable(anyfft-bench-mpi-planning planning.cpp)
target_link_libraries(anyfft-bench-mpi-planning PRIVATE anyfft_mpi_objects anyfft_verify)
target_include_directories(anyfft-bench-mpi-planning PRIVATE ${PROJECT_SOURCE_DIR}/tests)

add_executable(anyfft-bench-mpi main.cpp)
target_link_libraries(anyfft-bench-mpi PRIVATE anyfft_beside_fftw_mpi anyfft_verify)
target_compile_definitions(anyfft-bench-mpi PRIVATE ANYFFT_WISDOM="${PROJECT_BINARY_DIR}/fftw-mpi-wisdom")

add_executable(anyfft-bench-mpi-overlap overlap.cpp)
target_link_libraries(anyfft-bench-mpi-overlap PRIVATE anyfft_mpi anyfft_verify)
