# A user's project, as written for Intel's library.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES C)
find_package(MKL CONFIG REQUIRED)

add_executable(report report.c)
target_link_libraries(report PRIVATE MKL::MKL)
if(MKL_ROOT)
  add_executable(report_with_lapack report.c)
  target_compile_definitions(report_with_lapack PRIVATE WITH_LAPACK)
  target_link_libraries(report_with_lapack PRIVATE MKL::MKL)
endif()
