# The toolchain that ./dev installs.
name: anyfft
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The library. GCC 12 and glibc 2.34 make binaries that load on Debian 12 and Ubuntu 22.04.
  - gcc_linux-64=12.4.0
  - gxx_linux-64=12.4.0
  - sysroot_linux-64=2.34
  - cmake=4.4.4
  - ninja=1.13.2
  - libhwy=1.4.0
  # The SYCL compiler and its CPU device. It brings clang-format and clang-tidy 21.
  - dpcpp_linux-64=2025.3.2
  # Examples, tests and lint.
  - cli11=2.7.2
  - gtest=1.18.0
  - libpng=1.6.59
  - libsndfile=1.2.2
  - pkg-config=0.29.2
  - shellcheck=0.11.0
  # The CUDA engine compiles its kernels with this, and the tests do so without a GPU.
  - cuda-nvrtc=13.0.88
  # The peers of benchmarks and differential tests.
  - fftw=3.3.11=nompi*
  - mkl-devel=2025.3.1
