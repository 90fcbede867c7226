#!/usr/bin/env bash
# check.sh BUILD CXX MPIEXEC ICPX
# Installs the build. Builds the Poisson example against it with CMake and with pkg-config, and two oneMKL programs.
set -euo pipefail
build=$1 cxx=$2 mpiexec=$3 icpx=$4
source_dir=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH
unset CMAKE_CXX_COMPILER_LAUNCHER # ccache would tell CMake the search path that it saw with those set.

fail() { echo "$*" >&2 && exit 1; }

cmake --install "$build" --prefix staged >/dev/null
mv staged prefix

CXX=$cxx cmake -S "$source_dir" -B . -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build .
# shellcheck disable=SC2046 # The flags are several words.
"$cxx" -std=c++20 "$source_dir/../../../examples/mpi/poisson.cpp" -o plain -Wl,-rpath,"$work/prefix/lib" \
  $(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs anyfft-mpi)

for program in poisson plain; do
  if ldd $program | cut -d= -f1 | grep -Ei 'mkl|sycl'; then fail "$program needs the above"; fi
done
"$mpiexec" -n 3 ./poisson
"$mpiexec" -n 2 ./plain

CXX=$icpx cmake -S "$source_dir" -B onemkl -G Ninja -DMKL_DIR="$work/prefix/lib/cmake/AnyFFT/mkl" >/dev/null
cmake --build onemkl
"$mpiexec" -n 2 onemkl/distributed
"$mpiexec" -n 2 onemkl/cluster
