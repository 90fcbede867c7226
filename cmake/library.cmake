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

function(anyfft_public_library target)
  if(ARGV1 STREQUAL "VERSION_SCRIPT")
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/${ARGV2})
  else()
    list(JOIN ARGN "; " symbols)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: @symbols@; local: *; };\n")
  endif()
  # Never unloaded, since worker threads and fork handlers outlive a dlclose().
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${script}
    INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target})
  if(TARGET anyfft_libraries)
    add_dependencies(anyfft_libraries ${target})
  endif()
endfunction()
