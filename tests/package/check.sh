#!/usr/bin/env bash
# check.sh BUILD CC CXX ICPX
# Archives the build, unpacks it elsewhere, and uses it with no trace of the toolchain.
set -euo pipefail
build=$1 cc=$2 cxx=$3 icpx=$4 intel=$MKLROOT
source_dir=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH MKLROOT

fail() { echo "$*" >&2 && exit 1; }
outside() { env -i PATH=/usr/bin:/bin "$@"; }

cpack --config "$build/CPackConfig.cmake" -B archive >/dev/null
mkdir prefix
tar -xf archive/anyfft-*.tar.gz -C prefix --strip-components=1
rm -r archive

# check_library NAME: in the build and as installed.
check_library() {
  local folder file
  for folder in "$build/lib" "$work/prefix/lib"; do
    file=$folder/lib$1.so
    outside ldd -r "$file" >needs 2>&1
    if grep -Ev "linux-vdso|^\s/lib.*/ld-linux|=> ($folder|/lib|/usr/lib)[^ ]* \(" needs; then
      fail "$file needs the above from elsewhere"
    fi
    if grep -Ei 'mkl|sycl|svml|intlc|imf|irng|iomp|tbb' <(cut -d= -f1 needs); then fail "$file needs Intel's runtime"; fi
    "$source_dir/../interface/symbols.sh" nm "$file"
  done
}

for library in anyfft anyfft_dfti anyfft_sequential anyfft_service; do check_library $library; done

while read -r file; do
  for newest in GLIBC_2.28 GLIBCXX_3.4.24 CXXABI_1.3.11 GCC_7.0.0; do # As for manylinux_2_28.
    [[ $({ nm -D "$file" && echo $newest; } | grep -o "${newest%_*}_[0-9.]*" | sort -V | tail -1) == "$newest" ]] ||
      fail "$file needs a version after $newest"
  done
done < <(find prefix "$build/python" -type f \( -name '*.so*' -o -name anyfft \))

if nm -DCu prefix/lib/libanyfft_sycl.so | grep anyfft::; then fail "libanyfft_sycl needs more than the C API"; fi
if outside ldd prefix/bin/anyfft | grep -F "$CONDA_PREFIX"; then fail "the anyfft command needs the toolchain"; fi
outside prefix/bin/anyfft verify r2c,f32,400

# user_project FOLDER TARGETS OPTION...
user_project() {
  cmake -S "$source_dir" -B "$1" -G Ninja "${@:3}" >/dev/null
  # shellcheck disable=SC2086 # Several targets.
  cmake --build "$1" --target $2
}

# builtin.specs keeps the toolchain's folder out of the programs' search path.
export CC=$cc CXX=$cxx LDFLAGS=-specs=builtin.specs PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig
stand_in=-DMKL_DIR=$work/prefix/lib/cmake/AnyFFT/mkl

user_project ours "native dfti" -DCMAKE_PREFIX_PATH="$work/prefix"
outside ours/native
outside ours/dfti

cmake -S "$source_dir/c_only" -B c_only -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build c_only
outside c_only/native

user_project alone dfti "$stand_in"
outside alone/dfti

user_project beside beside_intel "$stand_in" -DMKL_ROOT="$intel"
outside beside/beside_intel

"$source_dir/fftw/check.sh" "$work/prefix"

"$source_dir/mkl_variables/check.sh" "$work/prefix" "$intel"
"$source_dir/fortran/check.sh" "$work/prefix" "$intel"

# shellcheck disable=SC2046 # The flags are several words.
{
  "$cxx" $LDFLAGS -std=c++20 "$source_dir/native.cpp" $(pkg-config --cflags --libs anyfft) -o native
  "$cc" $LDFLAGS -std=c99 "$source_dir/c_only/native.c" $(pkg-config --cflags --libs anyfft) -o native_c
  "$cc" $LDFLAGS "$source_dir/dfti.c" $(pkg-config --cflags --libs anyfft-dfti) -o dfti
  "$icpx" "$source_dir/sycl.cpp" $(pkg-config --cflags --libs anyfft-sycl) -o sycl
}
for program in native native_c dfti; do outside LD_LIBRARY_PATH="$work/prefix/lib" ./$program; done

# SYCL programs need the toolchain's runtime.
LD_LIBRARY_PATH=$work/prefix/lib:$LD_LIBRARY_PATH ./sycl
CXX=$icpx LDFLAGS='' user_project onemkl sycl "$stand_in" -DMKL_ROOT="$intel" -DMKL_INTERFACE=ilp64 -DMKL_THREADING=sequential
onemkl/sycl
