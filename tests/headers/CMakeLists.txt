# No public header causes a warning, alone or with a later oneMKL's behind it. Each test compiles a program, so that
# macros and templates are used too, with every header of its language included first.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB c_headers CONFIGURE_DEPENDS ${root}/include/anyfft/*.h ${root}/compat/*.h)
file(GLOB native_headers CONFIGURE_DEPENDS ${root}/include/anyfft/*.hpp)
file(GLOB_RECURSE onemkl_headers CONFIGURE_DEPENDS ${root}/compat/*.hpp)
if(NOT TARGET anyfft_mpi)
  foreach(headers IN ITEMS c_headers native_headers onemkl_headers)
    list(FILTER ${headers} EXCLUDE REGEX "/(mpi|distributed|mkl_cdft)[a-z_]*\\.h(pp)?$")
  endforeach()
endif()
set(iso_headers ${native_headers} ${root}/compat/anyfft/onemkl/config.hpp)
list(REMOVE_ITEM iso_headers ${root}/include/anyfft/sycl.hpp)

set(alone -DANYFFT_WITHOUT_MKL)
set(before_intel -I${CMAKE_CURRENT_SOURCE_DIR}/later_intel --include=mkl_dfti.h)
list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_flags)

function(add_header_test name source headers compiler)
  list(TRANSFORM headers REPLACE "^.*/(include|compat)/" --include=)  # By the names that programs use.
  add_test(NAME headers-${name} COMMAND ${compiler} -fsyntax-only -Wall -Wextra -Wpedantic -Werror
    -I${root}/include -I${root}/compat ${ARGN} ${mpi_flags} -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX
    ${headers} ${root}/${source})
endfunction()

add_header_test(c tests/interface/c99.c "${c_headers}" ${CMAKE_C_COMPILER} -std=c99 ${alone})
add_header_test(c++ tests/package/native.cpp "${iso_headers};${c_headers}" ${CMAKE_CXX_COMPILER} -std=c++20 ${alone})
add_header_test(c++-before-intel tests/package/native.cpp "${iso_headers};${c_headers}" ${CMAKE_CXX_COMPILER}
  -std=c++20 ${before_intel})
if(TARGET anyfft_sycl)
  add_header_test(sycl tests/package/sycl.cpp "${native_headers};${onemkl_headers};${c_headers}"
    ${ANYFFT_SYCL_COMPILER} -fsycl -std=c++20 ${alone})
  add_header_test(sycl-before-intel tests/package/sycl.cpp "${onemkl_headers};${c_headers}"
    ${ANYFFT_SYCL_COMPILER} -fsycl -std=c++17 ${before_intel})
endif()
