# dfti_library(NAME): AnyFFT::NAME.
function(dfti_library name)
  add_library(anyfft_${name} SHARED descriptor.cpp functions.cpp handles.cpp status.cpp values.cpp)
  anyfft_public_library(anyfft_${name} Dfti* anyfft_dfti_functions)
  add_library(AnyFFT::${name} ALIAS anyfft_${name})
  target_link_options(anyfft_${name} PRIVATE LINKER:-Bsymbolic-functions)
  target_compile_options(anyfft_${name} PRIVATE -Wno-varargs)  # Intel's signatures have an enum before the "...".
  target_compile_options(anyfft_${name} PRIVATE -fno-plt)  # One jump less in each transform.
endfunction()

dfti_library(dfti)
if(WIN32)  # MKL_LONG has 32 bits there, unless MKL_ILP64 is defined.
  dfti_library(dfti_ilp64)
  target_compile_definitions(anyfft_dfti_ilp64 PUBLIC MKL_ILP64)
  set(ilp64 anyfft_dfti_ilp64)
  set_source_files_properties(handles.cpp PROPERTIES COMPILE_OPTIONS -Wno-attributes)  # A DLL has no visibility.
endif()

# Apart, so that a program which has Intel's library too keeps Intel's.
add_library(anyfft_service SHARED service.cpp)
anyfft_public_library(anyfft_service MKL_* dsecnd second)
add_library(AnyFFT::service ALIAS anyfft_service)
target_compile_definitions(anyfft_service PRIVATE ANYFFT_VERSION="${PROJECT_VERSION}")

if(NOT WIN32)  # For MKL_THREADING=sequential in cmake/MKLConfig.cmake.
  add_library(anyfft_sequential SHARED sequential.cpp)
  anyfft_public_library(anyfft_sequential MKL_*)
  target_include_directories(anyfft_sequential PRIVATE ${PROJECT_SOURCE_DIR}/compat)
  target_compile_definitions(anyfft_sequential PRIVATE ANYFFT_WITHOUT_MKL)
endif()

foreach(library anyfft_dfti ${ilp64} anyfft_service)
  target_compile_options(${library} PRIVATE -Wall -Wextra -fno-semantic-interposition)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/compat)
  target_link_libraries(${library} PRIVATE anyfft_descriptor)
endforeach()
