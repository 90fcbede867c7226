#!/usr/bin/env bash
# check.sh PREFIX
# Builds a program for FFTW on the installed stand-in, with CMake and with pkg-config, and runs it.
set -euo pipefail
folder=$1/lib/anyfft/fftw
source_dir=$(dirname "$(realpath "$0")")

cmake -S "$source_dir" -B fftw -G Ninja -DCMAKE_PREFIX_PATH="$folder" >/dev/null
cmake --build fftw
env -i fftw/program

# shellcheck disable=SC2046,SC2086 # The flags are several words.
"$CC" $LDFLAGS "$source_dir/program.c" -o fftw/by_pkg_config \
  $(PKG_CONFIG_PATH=$folder/pkgconfig pkg-config --cflags --libs fftw3 fftw3f)
env -i fftw/by_pkg_config
