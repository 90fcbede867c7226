# Programs of other compilers, languages and releases, all on the one libanyfft.so.
function(add_interface_test name source)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -pedantic-errors -Werror)
  target_link_libraries(${name} PRIVATE anyfft m)
  add_test(NAME interface-${name} COMMAND ${name})
endfunction()

add_interface_test(c99 c99.c)
set_target_properties(c99 PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
add_interface_test(source_0_1 release_0_1.cpp)
if(WIN32)
  return()
endif()
add_interface_test(binary_0_1 release_0_1.cpp)
target_include_directories(binary_0_1 BEFORE PRIVATE release_0_1)

if(ANYFFT_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_program(ANYFFT_CLANG clang-22 REQUIRED)
find_library(ANYFFT_LIBCXX c++ REQUIRED)
cmake_path(GET ANYFFT_LIBCXX PARENT_PATH libcxx_folder)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-sysroot OUTPUT_VARIABLE sysroot OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -dumpmachine OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE)
set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with_libcxx)
add_custom_command(OUTPUT ${program} DEPENDS release_0_1.cpp anyfft
  COMMAND ${ANYFFT_CLANG} --driver-mode=g++ --target=${triple} --sysroot=${sysroot}/ -std=c++20 -stdlib=libc++
    -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/release_0_1.cpp
    $<TARGET_FILE:anyfft> -L${libcxx_folder} -Wl,-rpath,$<TARGET_FILE_DIR:anyfft>:${libcxx_folder} -o ${program})
add_custom_target(libcxx_program ALL DEPENDS ${program})
add_test(NAME interface-libcxx COMMAND ${program})

foreach(library IN ITEMS anyfft anyfft_dfti anyfft_sequential anyfft_service anyfft_mpi anyfft_cdft anyfft_sycl)
  if(TARGET ${library})
    add_test(NAME symbols-${library}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh ${CMAKE_NM} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${library}.so)
  endif()
endforeach()
foreach(library IN ITEMS fftw3 fftw3_threads fftw3_omp fftw3f fftw3f_threads fftw3f_omp
    fortran_lp64 fortran_ilp64 fortran_rt mkl_lp64 mkl_ilp64 mkl_rt mkl_thread mkl_sequential)
  add_test(NAME symbols-${library}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh ${CMAKE_NM} $<TARGET_FILE:anyfft_${library}>)
endforeach()
if(TARGET anyfft_cdft)
  foreach(library IN ITEMS fftw3_mpi fftw3f_mpi mkl_cdft_lp64 mkl_cdft_ilp64)
    add_test(NAME symbols-${library}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh ${CMAKE_NM} $<TARGET_FILE:anyfft_${library}>)
  endforeach()
endif()
