# ANYFFT_STATIC: archives of the objects that the shared libraries are made of, so nothing is compiled twice.

# static_library(NAME FILE FOLDER OBJECTS TARGET... NEEDS LIBRARY...): AnyFFT::NAME_static, in lib/FOLDER/libFILE.a.
function(static_library name file folder)
  cmake_parse_arguments(PARSE_ARGV 3 given "" "" "OBJECTS;NEEDS")
  set(target anyfft_${name}_static)
  list(TRANSFORM given_OBJECTS REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>")
  add_library(${target} STATIC ${given_OBJECTS})
  add_library(AnyFFT::${name}_static ALIAS ${target})
  target_link_libraries(${target} INTERFACE ${given_NEEDS})
  target_include_directories(${target} INTERFACE
    $<TARGET_PROPERTY:AnyFFT::${name},INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file} LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${folder})
  # The guards of src/os/linux/static_guards.cpp. The linker's --wrap would give them to the user's code too.
  set(guards __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort)
  list(TRANSFORM guards REPLACE "(.+)" "--redefine-sym=\\1=__wrap_\\1")
  add_custom_command(TARGET ${target} POST_BUILD COMMAND ${CMAKE_OBJCOPY} ${guards} $<TARGET_FILE:${target}>)
  install(TARGETS ${target} ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/${folder})
  add_dependencies(anyfft_libraries ${target})
endfunction()

static_library(anyfft anyfft "" OBJECTS anyfft anyfft_objects anyfft_os NEEDS ${anyfft_system_libraries})
target_compile_features(anyfft_anyfft_static INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
static_library(dfti anyfft_dfti "" OBJECTS anyfft_dfti anyfft_descriptor NEEDS AnyFFT::anyfft_static)
static_library(service anyfft_service "" OBJECTS anyfft_service NEEDS AnyFFT::dfti_static)
foreach(name fftw3 fftw3f)
  static_library(${name} ${name} anyfft/fftw OBJECTS anyfft_${name}_objects NEEDS AnyFFT::anyfft_static)
endforeach()
