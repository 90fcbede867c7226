#!/usr/bin/env bash
# check.sh PREFIX INTEL_ROOT, with CC, FC and LDFLAGS set.
# Builds users' programs on the installed Fortran libraries, and on mklroot.
set -euo pipefail
prefix=$1 intel=$2 mklroot=$1/lib/anyfft/mklroot
source_dir=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset FFLAGS MKLROOT
LDFLAGS+=" -static-libgfortran -Wl,--as-needed"
runtime=$(dirname "$("$FC" -print-file-name=libquadmath.so.0)")

outside() { env -i LD_LIBRARY_PATH="$runtime" "$@"; }

# In one folder, so that the compilers are examined once.
project() {
  cmake -S "$source_dir" -B build -G Ninja -U 'MKL_*' -U 'ANYFFT_*' -U 'WITH_*' "$@" >/dev/null
  cmake --build build
  outside build/spectrum
}

project -DWITH_ANYFFT=ON -DCMAKE_PREFIX_PATH="$prefix"
project -DMKL_DIR="$prefix/lib/cmake/AnyFFT/mkl" -DMKL_ROOT="$intel" -DMKL_INTERFACE=ilp64
project -DWITH_FFTW=ON -DCMAKE_PREFIX_PATH="$mklroot" -DMKL_THREADING=sequential
outside build/wrappers

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$mklroot/lib/pkgconfig
# shellcheck disable=SC2046,SC2086 # The flags are several words.
{
  "$FC" $LDFLAGS -fdefault-integer-8 "$prefix/include/anyfft/compat/mkl_dfti.f90" "$source_dir/spectrum.f90" \
    $(pkg-config --libs anyfft-fortran-ilp64) -Wl,-rpath,"$prefix/lib" -o spectrum
  "$CC" $LDFLAGS "$source_dir/../dfti.c" $(pkg-config --cflags --libs mkl-dynamic-lp64-seq) -o dfti
  "$CC" $LDFLAGS "$source_dir/../fftw_wrappers.c" $(pkg-config --cflags --libs mkl-sdl) -o wrappers
}
for program in spectrum dfti wrappers; do outside ./$program; done

# A program that was built for Intel's library.
# shellcheck disable=SC2086
"$CC" $LDFLAGS "$source_dir/../dfti.c" -I"$intel/include" -L"$intel/lib" -lmkl_intel_lp64 -lmkl_sequential -lmkl_core -lm \
  -o intels
env -i LD_LIBRARY_PATH="$mklroot/lib" ./intels
