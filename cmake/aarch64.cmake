# The cross compiler and libraries that ./dev test-aarch64 installs, and the system's QEMU.
cmake_path(SET aarch64 NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/aarch64)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER ${aarch64}/tools/bin/aarch64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${aarch64}/tools/bin/aarch64-conda-linux-gnu-g++)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${aarch64}/target/lib)
set(CMAKE_FIND_ROOT_PATH ${aarch64}/target)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
cmake_path(SET CMAKE_CROSSCOMPILING_EMULATOR NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.ci/qemu)
