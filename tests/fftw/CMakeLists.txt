add_executable(fftw_tests plans_test.cpp wisdom_test.cpp)
target_compile_definitions(fftw_tests PRIVATE STORED_WISDOM="${CMAKE_CURRENT_SOURCE_DIR}/wisdom_format_1.txt")
target_link_libraries(fftw_tests PRIVATE anyfft_fftw3_threads anyfft_fftw3f_omp anyfft_os GTest::gtest_main)
# Before the toolchain's folder, which has FFTW itself.
target_link_options(fftw_tests BEFORE PRIVATE LINKER:-rpath,$<TARGET_FILE_DIR:anyfft_fftw3>)
add_test(NAME fftw COMMAND fftw_tests)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# It opens our libraries and FFTW's side by side, and links neither.
find_library(ANYFFT_REAL_FFTW fftw3 REQUIRED)
cmake_path(GET ANYFFT_REAL_FFTW PARENT_PATH real_folder)
add_executable(fftw_differential_tests differential_test.cpp trials.cpp)
target_compile_definitions(fftw_differential_tests PRIVATE
  OUR_FOLDER="$<TARGET_FILE_DIR:anyfft_fftw3>" REAL_FOLDER="${real_folder}")
target_include_directories(fftw_differential_tests PRIVATE ${PROJECT_SOURCE_DIR}/src/fronts/fftw/include)
target_link_libraries(fftw_differential_tests PRIVATE GTest::gtest_main ${CMAKE_DL_LIBS})
add_dependencies(fftw_differential_tests anyfft_fftw3 anyfft_fftw3f)
add_test(NAME fftw-differential COMMAND fftw_differential_tests)

foreach(standard IN ITEMS c89 c11)
  add_test(NAME headers-fftw-${standard} COMMAND ${CMAKE_C_COMPILER} -std=${standard} -fsyntax-only -Wall -Wextra
    -Wpedantic -Werror -I${PROJECT_SOURCE_DIR}/src/fronts/fftw/include ${PROJECT_SOURCE_DIR}/tests/package/fftw/program.c)
endforeach()
