#!/usr/bin/env bash
# check.sh BUILD CC CXX
# Installs the build, and links programs to its static libraries. They must run with the prefix gone.
set -euo pipefail
build=$1 cc=$2 cxx=$3
source_dir=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH MKLROOT

cmake --install "$build" --prefix prefix >/dev/null
# anyfft run finds its libraries in a prefix too.
prefix/bin/anyfft run --report "$build/tests/run/fftw_pthreads" 2>&1 | grep '^total'

CC=$cc cmake -S "$source_dir" -B . -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" \
  -DFFTW_LONG_DOUBLE="$CONDA_PREFIX/lib/libfftw3l.so" >/dev/null
cmake --build .

find prefix -name '*.so*' -delete
export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig:$work/prefix/lib/anyfft/fftw/pkgconfig
# shellcheck disable=SC2046 # The flags are several words.
{
  "$cxx" -std=c++20 "$source_dir/../package/native.cpp" $(pkg-config --static --cflags --libs anyfft) -o native_pc
  "$cc" "$source_dir/../package/dfti.c" $(pkg-config --static --cflags --libs anyfft-dfti) -o dfti_pc
  "$cc" "$source_dir/../run/on_fftw.c" $(pkg-config --static --cflags --libs fftw3 fftw3f) \
    "$CONDA_PREFIX/lib/libfftw3l.so" -o fftw_pc
}

# A child that is forked while another thread initialises a static needs our own guards.
if nm prefix/lib/libanyfft.a | grep ' U __cxa_guard'; then exit 1; fi

rm -r prefix
for program in native dfti native_pc dfti_pc; do ./$program; done
for program in fftw fftw_pc; do ./$program | grep anyfft; done
