#!/usr/bin/env bash
# check.sh PREFIX INTEL_ROOT
# The interface and the threading that a build asks of Intel's MKLConfig.cmake have their effect in ours.
set -euo pipefail
prefix=$1 intel=-DMKL_ROOT=$2
source_dir=$(dirname "$(realpath "$0")")
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
unset MKLROOT

fail() { cat "$build/log" >&2 && echo "$*" >&2 && exit 1; }
needs() { readelf -d "$build/$1" | grep NEEDED; }

# In one folder, so that the compiler is examined once.
configure() {
  cmake -S "$source_dir" -B "$build" -G Ninja -U 'MKL_*' -U 'ANYFFT_*' \
    -DMKL_DIR="$prefix/lib/cmake/AnyFFT/mkl" "$@" >"$build/log" 2>&1
}

# expect REPORT OPTION...
expect() {
  local program report
  rm -f "$build"/report*
  { configure "${@:2}" && cmake --build "$build" >>"$build/log"; } || fail "${*:2} does not build"
  for program in "$build"/report*; do
    report=$(env -i "$program") || fail "${*:2}: $program fails"
    [[ $report == "$1" ]] || fail "${*:2}: $program reports '$report', not '$1'"
  done
  if needs report | grep libmkl; then fail "${*:2}: a program that calls only the DFT needs the above"; fi
}

expect_layer() { [[ $(needs report_with_lapack) == *"libmkl_$1."* ]] || fail "libmkl_$1 is not linked"; }

expect_refusal() {
  if configure "-D$1=$2"; then fail "$1=$2 is not refused"; fi
  grep -q "$1 is" "$build/log" || fail "the refusal does not name $1"
}

expect "4 threaded"
expect "8 threaded" -DMKL_INTERFACE=ilp64
expect "8 threaded" -DMKL_SYCL_INTERFACE_FULL=intel_ilp64
expect "4 sequential" -DMKL_THREADING=sequential
expect "4 threaded" -DMKL_THREADING=tbb_thread -DMKL_LINK=static

expect "4 threaded" "$intel" -DMKL_INTERFACE=lp64
expect_layer rt
expect "8 threaded" "$intel" -DMKL_INTERFACE=ILP64 -DMKL_LINK=sdl
expect "8 sequential" "$intel" -DMKL_INTERFACE_FULL=intel_ilp64 -DMKL_THREADING=sequential
expect_layer sequential
expect "4 threaded" "$intel" -DMKL_INTERFACE_FULL=gf_lp64 -DMKL_THREADING=gnu_thread
expect_layer gf_lp64
expect_layer gnu_thread

expect_refusal MKL_INTERFACE ilp32
expect_refusal MKL_THREADING serial
