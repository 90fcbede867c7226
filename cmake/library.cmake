# anyfft_public_library(TARGET SYMBOL...) or anyfft_public_library(TARGET VERSION_SCRIPT FILE)
# Versions and installs a shared library, which exports only the symbols given: mangled names or globs.
# A library with names of its own lists them by release in a version script. One that stands in for another's
# gives its symbols no version, as the other does.
# It finds what it needs beside itself, so the built file and the installed one are the same.
include(GNUInstallDirs)

# What a C program must link after a static libanyfft.
set(anyfft_system_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM anyfft_system_libraries ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(APPEND anyfft_system_libraries m pthread ${CMAKE_DL_LIBS})
list(REMOVE_DUPLICATES anyfft_system_libraries)
list(TRANSFORM anyfft_system_libraries PREPEND -l REGEX "^[^/-]")
list(JOIN anyfft_system_libraries " " anyfft_system_flags)

# anyfft_exports(TARGET FILE): the library exports what the version script makes global.
function(anyfft_exports target script)
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${script})
  if(WIN32)  # The import library is made again from the list, under a name that every linker looks for.
    set(list ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
    target_link_options(${target} PRIVATE LINKER:--export-all-symbols LINKER:--output-def,${list})
    set_target_properties(${target} PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
    add_custom_command(TARGET ${target} POST_BUILD COMMAND ${CMAKE_DLLTOOL}
      -m i386:x86-64 -d ${list} -D $<TARGET_FILE_NAME:${target}> -l $<TARGET_LINKER_FILE:${target}>)
  endif()
endfunction()

function(anyfft_public_library target)
  if(ARGV1 STREQUAL "VERSION_SCRIPT")
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/${ARGV2})
  else()
    list(JOIN ARGN "; " symbols)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: @symbols@; local: *; };\n")
  endif()
  anyfft_exports(${target} ${script})
  if(WIN32)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:anyfft_thread_local>)
  else()  # Never unloaded, since worker threads and fork handlers outlive a dlclose().
    target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  endif()
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target})
  if(TARGET anyfft_libraries)
    add_dependencies(anyfft_libraries ${target})
  endif()
endfunction()
