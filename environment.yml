# The toolchain that ./dev installs.
name: anyfft
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The library. With glibc 2.28 its binaries load on RHEL 8, Debian 10 and Ubuntu 20.04.
  - gcc_linux-64=12.4.0
  - gxx_linux-64=12.4.0
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - libhwy=1.4.0
  # The SYCL compiler and its CPU device. It brings clang-format 21.
  - dpcpp_linux-64=2025.3.2
  # clang-tidy and its headers. From 22 on it skips system headers, and takes a third of the time.
  - clang-tools=22.1.0
  - clang-22=22.1.5
  - libclang13=22.1.6
  # The Python package.
  - python=3.12.15
  - nanobind=2.12.0
  - numpy=2.5.4
  - pip=26.2.1
  - scikit-build-core=1.1.1
  # The command, examples, tests and lint.
  - cli11=2.7.2
  - gtest=1.18.0
  - libcxx-devel=20.1.8
  - libpng=1.6.59
  - libsndfile=1.2.2
  - mkdocs=1.6.1
  - mypy=1.20.0
  - nlohmann_json=3.12.0
  - pkg-config=0.29.2
  - pytest=9.1.1
  - ruff=0.16.9
  - scipy=1.18.1
  - shellcheck=0.11.0
  - valgrind=3.27.1
  # For the tests of the Fortran interfaces. The libraries need no Fortran compiler.
  - gfortran_linux-64=12.4.0
  # The arrays that the Python tests pass. PyTorch's other CPU build cannot share a prefix with oneMKL.
  - array-api-strict=2.5
  - pytorch=2.10.0=cpu_mkl*
  # The CUDA engine compiles its kernels with this, and the tests do so without a GPU.
  - cuda-nvrtc=13.0.88
  # The peers of benchmarks and differential tests.
  - fftw=3.3.11=mpi_mpich*
  - mkl-devel=2025.3.1
