# FFTW's libraries, in a folder of their own so that they replace FFTW only where that is asked for.
set(sources utilities.cpp)

set(folder anyfft/fftw)
set(built ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${folder})
set(installed ${CMAKE_INSTALL_LIBDIR}/${folder})

# The target anyfft_NAME, which makes libNAME.so.3.
function(fftw_library name)
  add_library(anyfft_${name} SHARED ${ARGN})
  set_target_properties(anyfft_${name} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION 3 LIBRARY_OUTPUT_DIRECTORY ${built}
    INSTALL_RPATH "$ORIGIN;$ORIGIN/../.." BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS anyfft_${name} LIBRARY DESTINATION ${installed})
  add_dependencies(anyfft_libraries anyfft_${name})
endfunction()

set(script ${CMAKE_CURRENT_SOURCE_DIR}/fftw.map)
foreach(name fftw3 fftw3f)
  add_library(anyfft_${name}_objects OBJECT ${sources})
  target_include_directories(anyfft_${name}_objects PUBLIC include)
  target_compile_options(anyfft_${name}_objects PRIVATE -Wall -Wextra -fno-semantic-interposition)
  target_link_libraries(anyfft_${name}_objects PRIVATE anyfft)
  set_target_properties(anyfft_${name}_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

  fftw_library(${name})
  add_library(AnyFFT::${name} ALIAS anyfft_${name})
  target_include_directories(anyfft_${name} PUBLIC include)
  target_link_libraries(anyfft_${name} PRIVATE anyfft_${name}_objects anyfft)
  target_link_options(anyfft_${name} PRIVATE LINKER:--version-script=${script} LINKER:-Bsymbolic-functions)
  set_target_properties(anyfft_${name} PROPERTIES LINK_DEPENDS ${script})

  foreach(threads IN ITEMS ${name}_threads ${name}_omp)
    fftw_library(${threads} empty.cpp)
    target_link_libraries(anyfft_${threads} PUBLIC anyfft_${name})
    target_link_options(anyfft_${threads} PRIVATE LINKER:--no-as-needed)
  endforeach()
endforeach()
target_compile_definitions(anyfft_fftw3f_objects PRIVATE ANYFFT_FFTW_FLOAT)

install(DIRECTORY include DESTINATION ${installed})
