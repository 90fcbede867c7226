# The package is complete in the build's python/ folder, and the "python" component is the wheel.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.4 CONFIG REQUIRED NO_CMAKE_FIND_ROOT_PATH)

set(package ${PROJECT_BINARY_DIR}/python/anyfft)
nanobind_add_module(anyfft_python STABLE_ABI FREE_THREADED NOMINSIZE NB_SUPPRESS_WARNINGS
  jobs.cpp native.cpp transforms.cpp)
target_link_libraries(anyfft_python PRIVATE anyfft)
target_compile_definitions(anyfft_python PRIVATE ANYFFT_VERSION="${PROJECT_VERSION}")
target_compile_options(anyfft_python PRIVATE -Wall -Wextra)
set_target_properties(anyfft_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "$ORIGIN/lib")

file(GLOB sources CONFIGURE_DEPENDS anyfft/*.py anyfft/*.pyi anyfft/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

# A wheel has no links, so each library is there once, under the name that the loader asks for.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS anyfft_python DESTINATION anyfft ${in_wheel})
if(WIN32)  # Python looks for a DLL beside the module.
  set_target_properties(anyfft_python PROPERTIES SUFFIX .pyd)
  install(PROGRAMS $<TARGET_FILE:anyfft> DESTINATION anyfft ${in_wheel})
else()
  install(PROGRAMS $<TARGET_FILE:anyfft> RENAME $<TARGET_SONAME_FILE_NAME:anyfft> DESTINATION anyfft/lib ${in_wheel})
endif()
