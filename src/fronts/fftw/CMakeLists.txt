# FFTW's libraries, in a folder of their own so that they replace FFTW only where that is asked for.
set(sources buffered.cpp copy.cpp plan.cpp plan_functions.cpp planners.cpp settings.cpp shape.cpp threads.cpp
  fortran.cpp utilities.cpp wisdom.cpp wisdom_text.cpp)

include(CMakePackageConfigHelpers)
set(fftw_version 3.3.11)
set(folder anyfft/fftw)
set(built ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${folder})
set(installed ${CMAKE_INSTALL_LIBDIR}/${folder})
set(script ${CMAKE_CURRENT_SOURCE_DIR}/fftw.map)

# The target anyfft_NAME, which makes libNAME.so.3 or libNAME-3.dll.
function(fftw_library name)
  add_library(anyfft_${name} SHARED ${ARGN})
  anyfft_exports(anyfft_${name} ${script})
  target_link_options(anyfft_${name} PRIVATE LINKER:-Bsymbolic-functions)
  set_target_properties(anyfft_${name} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION 3 LIBRARY_OUTPUT_DIRECTORY ${built}
    INSTALL_RPATH "$ORIGIN;$ORIGIN/../.." BUILD_WITH_INSTALL_RPATH ON)
  if(WIN32)
    set_target_properties(anyfft_${name} PROPERTIES
      RUNTIME_OUTPUT_NAME lib${name}-3 RUNTIME_OUTPUT_DIRECTORY ${built} ARCHIVE_OUTPUT_DIRECTORY ${built})
  endif()
  install(TARGETS anyfft_${name} DESTINATION ${installed})
  add_dependencies(anyfft_libraries anyfft_${name})
endfunction()

foreach(name fftw3 fftw3f)
  add_library(anyfft_${name}_objects OBJECT ${sources})
  target_include_directories(anyfft_${name}_objects PUBLIC include)
  target_compile_options(anyfft_${name}_objects PRIVATE -Wall -Wextra -fno-semantic-interposition -fno-plt)
  target_link_libraries(anyfft_${name}_objects PRIVATE anyfft anyfft_os)
  set_target_properties(anyfft_${name}_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

  fftw_library(${name})
  add_library(AnyFFT::${name} ALIAS anyfft_${name})
  target_include_directories(anyfft_${name} PUBLIC include)
  target_link_libraries(anyfft_${name} PRIVATE anyfft_${name}_objects anyfft)

  foreach(threads IN ITEMS ${name}_threads ${name}_omp)
    fftw_library(${threads} threads.cpp)
    target_link_libraries(anyfft_${threads} PUBLIC anyfft_${name})
  endforeach()

  string(REPLACE fftw FFTW package ${name})
  configure_file(fftw3.pc.in ${built}/pkgconfig/${name}.pc @ONLY)
  configure_file(FFTW3Config.cmake.in ${built}/cmake/${package}Config.cmake @ONLY)
  write_basic_package_version_file(${built}/cmake/${package}ConfigVersion.cmake
    VERSION ${fftw_version} COMPATIBILITY SameMajorVersion)
endforeach()
foreach(target IN ITEMS anyfft_fftw3f_objects anyfft_fftw3f_threads anyfft_fftw3f_omp)
  target_compile_definitions(${target} PRIVATE ANYFFT_FFTW_FLOAT)
endforeach()

if(IS_SYMLINK ${built}/include)
  file(REMOVE ${built}/include)
endif()
configure_file(include/fftw3.h ${built}/include/fftw3.h COPYONLY)
include(fortran_includes.cmake)
write_fortran_includes(${built}/include)
if(TARGET anyfft_mpi AND NOT ANYFFT_SANITIZE)
  add_subdirectory(mpi)
endif()
install(DIRECTORY ${built}/include ${built}/cmake ${built}/pkgconfig DESTINATION ${installed})
