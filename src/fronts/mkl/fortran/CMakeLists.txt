# The routines behind the module MKL_DFTI. They are C++, so the build needs no Fortran compiler.
add_library(anyfft_fortran_objects OBJECT descriptor.cpp values.cpp)
set_target_properties(anyfft_fortran_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(anyfft_fortran_objects PRIVATE -Wall -Wextra)
target_link_libraries(anyfft_fortran_objects PRIVATE anyfft_descriptor)

# One library for each size of integer, and one to preload, which finds the size.
foreach(layer lp64 ilp64 rt)
  set(library anyfft_fortran_${layer})
  add_library(${library} SHARED ${layer}.cpp $<TARGET_OBJECTS:anyfft_fortran_objects>)
  anyfft_public_library(${library} dfti_* DFTI_*)
  target_compile_options(${library} PRIVATE -Wall -Wextra)
  target_link_libraries(${library} PUBLIC anyfft_dfti PRIVATE anyfft_descriptor)
endforeach()
add_library(AnyFFT::fortran_lp64 ALIAS anyfft_fortran_lp64)
add_library(AnyFFT::fortran_ilp64 ALIAS anyfft_fortran_ilp64)
