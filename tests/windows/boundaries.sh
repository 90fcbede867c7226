#!/usr/bin/env bash
# boundaries.sh OBJDUMP BUILD
# Each DLL exports the C names that its Linux library does and no C++, and needs only Windows and our other DLLs.
set -euo pipefail
export LC_ALL=C
objdump=$1 build=$2

fail() { echo "$*" >&2 && exit 1; }

# check DLL LINUX_LIBRARY
check() {
  local headers exports
  headers=$("$objdump" -p "$build/$1")
  exports=$(sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/p' <<<"$headers" | awk '/^\t\[/ { print $NF }' | sort)
  if grep ^_ <<<"$exports"; then fail "$1 exports the above"; fi
  if cut -d@ -f1 "$(dirname "$0")/../interface/symbols/$2.txt" | grep -v ^_Z | sort | comm -23 - <(echo "$exports") | grep .; then
    fail "$1 lacks the above"
  fi
  if grep 'DLL Name' <<<"$headers" | grep -Eiv ': (kernel32|ntdll|advapi32|api-ms-win-.*|anyfft|libfftw3f?-3)\.dll'; then
    fail "$1 needs the above"
  fi
}

for name in anyfft anyfft_dfti anyfft_service; do check bin/$name.dll lib$name; done
check bin/anyfft_dfti_ilp64.dll libanyfft_dfti
for name in libfftw3{,f}{,_threads,_omp}; do check "lib/anyfft/fftw/$name-3.dll" "$name"; done
