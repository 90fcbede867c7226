# What is installed beside the libraries: headers, and the CMake and pkg-config files. CPack archives it all.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/anyfft TYPE INCLUDE)
install(DIRECTORY compat DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/anyfft)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/anyfft)

if(TARGET anyfft_mpi)
  # Only programs that use the distributed descriptor come to depend on SYCL.
  if(TARGET anyfft_sycl)
    set(sycl_if_needed -Wl,--push-state,--as-needed,-lanyfft_sycl,--pop-state)
  endif()
  list(REMOVE_DUPLICATES MPI_CXX_INCLUDE_DIRS)
endif()

set(generated ${PROJECT_BINARY_DIR}/package)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/AnyFFT)
configure_package_config_file(cmake/AnyFFTConfig.cmake.in ${generated}/AnyFFTConfig.cmake
  INSTALL_DESTINATION ${config_dir} PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(${generated}/AnyFFTConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/AnyFFTConfig.cmake ${generated}/AnyFFTConfigVersion.cmake DESTINATION ${config_dir})

if(NOT WIN32)
  write_basic_package_version_file(${generated}/MKLConfigVersion.cmake VERSION 2025.3.0 COMPATIBILITY AnyNewerVersion)
  install(FILES cmake/MKLConfig.cmake ${generated}/MKLConfigVersion.cmake DESTINATION ${config_dir}/mkl)
endif()

# install_pkg_config(NAME DESCRIPTION CFLAGS LIBS [WHAT_A_STATIC_LINK_ADDS])
function(install_pkg_config name description cflags libs)
  set(private_libs ${ARGN})
  file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/anyfft.pc.in ${generated}/${name}.pc @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install_pkg_config(anyfft "${PROJECT_DESCRIPTION}" "" -lanyfft)
set(compat "-I\${includedir}/anyfft/compat")
install_pkg_config(anyfft-dfti "The DFTI C API of oneMKL, on AnyFFT" ${compat} "-lanyfft_dfti -lanyfft_service"
  -lanyfft_dfti)
if(NOT WIN32)
  foreach(width lp64 ilp64)
    install_pkg_config(anyfft-fortran-${width} "The module MKL_DFTI of oneMKL, on AnyFFT" ${compat}
      "-lanyfft_fortran_${width} -lanyfft_dfti -lanyfft_service")
  endforeach()
endif()
if(TARGET anyfft_sycl)
  install_pkg_config(anyfft-sycl "The SYCL DFT API of oneMKL, on AnyFFT" "${compat} -fsycl"
    "-fsycl -lanyfft_sycl -lanyfft_dfti -lanyfft_service -lanyfft")
endif()
if(TARGET anyfft_mpi)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_cflags)
  string(JOIN " " mpi_cflags ${compat} ${mpi_cflags})
  string(JOIN " " mpi_libs -lanyfft_mpi ${sycl_if_needed} -lanyfft ${MPI_CXX_LIBRARIES} ${MPI_CXX_LINK_FLAGS})
  install_pkg_config(anyfft-mpi "Distributed transforms over MPI, on AnyFFT" "${mpi_cflags}" "${mpi_libs}")
endif()

if(TARGET anyfft_cdft)
  install_pkg_config(anyfft-cdft "The cluster DFT of oneMKL, on AnyFFT" ${compat} "-lanyfft_cdft -lanyfft_dfti -lanyfft_service")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_STRIP_FILES ON)
  endif()
  string(TOLOWER anyfft-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
