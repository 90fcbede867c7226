find_package(CLI11 CONFIG QUIET)
find_package(nlohmann_json 3.9 CONFIG QUIET)
if(NOT CLI11_FOUND OR NOT nlohmann_json_FOUND)
  message(STATUS "CLI11 or nlohmann_json was not found, so the anyfft command is left out")
  return()
endif()

add_executable(anyfft_cli bench.cpp each_shape.cpp info.cpp main.cpp plan.cpp shape_list.cpp sycl.cpp table.cpp verify.cpp)
if(NOT WIN32)
  add_subdirectory(${PROJECT_SOURCE_DIR}/src/run preloads)
  target_sources(anyfft_cli PRIVATE run/elf_file.cpp run/process.cpp run/program.cpp run/report.cpp run/run.cpp)
  add_dependencies(anyfft_cli anyfft_redirect anyfft_tally anyfft_dfti
    anyfft_fftw3_threads anyfft_fftw3_omp anyfft_fftw3f_threads anyfft_fftw3f_omp)
endif()
if(TARGET anyfft_fortran_rt)
  add_dependencies(anyfft_cli anyfft_fortran_rt anyfft_mkl_rt)
endif()
if(TARGET anyfft_cdft)
  add_dependencies(anyfft_cli anyfft_cdft anyfft_fftw3_mpi anyfft_fftw3f_mpi)
endif()
set_source_files_properties(run/program.cpp run/run.cpp PROPERTIES
  COMPILE_DEFINITIONS ANYFFT_HAS_MPI_LIBRARIES=$<TARGET_EXISTS:anyfft_cdft>)
target_include_directories(anyfft_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(anyfft_cli PRIVATE
  ANYFFT_VERSION="${PROJECT_VERSION}" ANYFFT_SOVERSION="${PROJECT_VERSION_MAJOR}")
target_compile_options(anyfft_cli PRIVATE -Wall -Wextra)
# A third of the compile time.
set_source_files_properties(each_shape.cpp info.cpp main.cpp plan.cpp verify.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(anyfft_cli PRIVATE
  anyfft_verify anyfft anyfft_os CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# As for the libraries, a -specs flag may keep the toolchain out of its search path.
separate_arguments(library_flags UNIX_COMMAND "${CMAKE_SHARED_LINKER_FLAGS}")
list(FILTER library_flags INCLUDE REGEX "^-specs=")
target_link_options(anyfft_cli PRIVATE ${library_flags})
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(anyfft_cli PROPERTIES OUTPUT_NAME anyfft INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
install(TARGETS anyfft_cli)
add_dependencies(anyfft_libraries anyfft_cli)
