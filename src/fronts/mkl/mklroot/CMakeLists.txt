# A folder that a build can take for MKLROOT if it wants only transforms. The libraries have SONAMEs of their own,
# so that a process can hold Intel's too. Intel's names are links to them.
include(CMakePackageConfigHelpers)
set(mkl_version 2025.3.0)
set(root ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anyfft/mklroot)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/mkl.map)
file(MAKE_DIRECTORY ${root}/lib)

# mkl_library(LAYER NAMES INTELS_NAME... SOURCES SOURCE...) makes the target anyfft_mkl_LAYER.
function(mkl_library layer)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NAMES;SOURCES")
  set(target anyfft_mkl_${layer})
  add_library(${target} SHARED ${arg_SOURCES})
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  target_link_libraries(${target} PRIVATE anyfft_descriptor)
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES
    SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY ${root}/lib LINK_DEPENDS ${script} LINKER_LANGUAGE CXX
    INSTALL_RPATH "$ORIGIN;$ORIGIN/../../.." BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/anyfft/mklroot/lib NAMELINK_SKIP)
  add_dependencies(anyfft_libraries ${target})
  foreach(name IN LISTS arg_NAMES)
    foreach(suffix .so .so.2)
      file(CREATE_LINK lib${target}.so.${PROJECT_VERSION_MAJOR} ${root}/lib/libmkl_${name}${suffix} SYMBOLIC)
    endforeach()
  endforeach()
endfunction()

# The service functions are in the threading layers, and the core is empty, so the layers can be linked in any order.
set(service $<TARGET_OBJECTS:anyfft_service>)
mkl_library(thread NAMES intel_thread gnu_thread tbb_thread SOURCES ${service})
mkl_library(sequential NAMES sequential SOURCES ${service} $<TARGET_OBJECTS:anyfft_sequential>)
file(CONFIGURE OUTPUT empty.c CONTENT "")
if(TARGET anyfft_cdft)
  # The cluster DFT is in the BLACS layers, whose names tell the size of the integers.
  foreach(width lp64 ilp64)
    mkl_library(cdft_${width} NAMES blacs_intelmpi_${width} blacs_openmpi_${width} SOURCES ../fortran/${width}.cpp)
    target_link_libraries(anyfft_mkl_cdft_${width} PRIVATE anyfft_cdft_objects anyfft_programs_mpi)
  endforeach()
  set(cluster_core cdft_core)
  set(cluster_headers mkl_cdft.f90 mkl_cdft.h mkl_cdft_types.h)
endif()
mkl_library(core NAMES core ${cluster_core} SOURCES ${CMAKE_CURRENT_BINARY_DIR}/empty.c)

add_library(anyfft_mkl_objects OBJECT fftw.cpp fortran_service.cpp)
set_target_properties(anyfft_mkl_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(anyfft_mkl_objects PRIVATE -Wall -Wextra)
target_link_libraries(anyfft_mkl_objects PRIVATE anyfft_descriptor)

set(transforms anyfft_dfti anyfft_fortran_objects anyfft_fftw3_objects anyfft_fftw3f_objects anyfft_mkl_objects)
list(TRANSFORM transforms REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
mkl_library(rt NAMES rt SOURCES ${transforms} ${service} ../fortran/rt.cpp)
foreach(width lp64 ilp64)
  mkl_library(${width} NAMES intel_${width} gf_${width} SOURCES ${transforms} ../fortran/${width}.cpp)
  target_link_libraries(anyfft_mkl_${width} PRIVATE anyfft_mkl_thread)  # Unless the program links another.
endforeach()
foreach(layer rt lp64 ilp64)
  target_link_options(anyfft_mkl_${layer} PRIVATE LINKER:-Bsymbolic-functions)
endforeach()
file(CREATE_LINK . ${root}/lib/intel64 SYMBOLIC)

foreach(header mkl.h mkl_dfti.f90 mkl_dfti.h mkl_service.h mkl_types.h mkl_version.h ${cluster_headers})
  configure_file(${PROJECT_SOURCE_DIR}/compat/${header} ${root}/include/${header} COPYONLY)
endforeach()
foreach(header fftw3.f fftw3.f03 fftw3.h)
  configure_file(${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anyfft/fftw/include/${header} ${root}/include/fftw/${header} COPYONLY)
endforeach()

configure_file(MKLConfig.cmake ${root}/lib/cmake/mkl/MKLConfig.cmake COPYONLY)
write_basic_package_version_file(${root}/lib/cmake/mkl/MKLConfigVersion.cmake
  VERSION ${mkl_version} COMPATIBILITY AnyNewerVersion)

function(mkl_pkg_config name cflags libs)
  configure_file(mkl.pc.in ${root}/lib/pkgconfig/mkl-${name}.pc @ONLY)
endfunction()
mkl_pkg_config(sdl "" -lmkl_rt)
set(short_names seq iomp gomp tbb)
set(threadings sequential intel_thread gnu_thread tbb_thread)
foreach(short_name threading IN ZIP_LISTS short_names threadings)
  mkl_pkg_config(dynamic-lp64-${short_name} "" "-lmkl_intel_lp64 -lmkl_${threading} -lmkl_core")
  mkl_pkg_config(dynamic-ilp64-${short_name} -DMKL_ILP64 "-lmkl_intel_ilp64 -lmkl_${threading} -lmkl_core")
endforeach()

install(DIRECTORY ${root} DESTINATION ${CMAKE_INSTALL_LIBDIR}/anyfft PATTERN libanyfft_* EXCLUDE)
