#!/usr/bin/env bash
# Each misuse of <anyfft/device.hpp> gets exactly one error, which says what is wrong. Usage: refusals.sh COMPILER
set -uo pipefail
compiler=$1
status=0

refused() {
  local errors
  errors=$("$compiler" -std=c++17 -fsyntax-only -I"$(dirname "$0")/../../include" -x c++ - 2>&1 <<END | grep 'error:'
#include <anyfft/device.hpp>
using namespace anyfft::device;
using C = std::complex<float>;
struct Group { int thread_rank() const; void sync() const; };
void use(const Group& group, C* local) { $2 }
END
  )
  if [[ $errors != *"$1"* || $errors == *$'\n'* ]]; then
    printf '%s\nshould get one error with "%s", but got:\n%s\n' "$2" "$1" "$errors"
    status=1
  fi
}

refused 'at most 64 points' 'C x[65]; forward(x);'
refused 'at most 64 points' 'float x[66]; C y[34]; backward(y, x);'
refused 'N / 2 + 1 bins' 'float x[8]; C y[4]; forward(x, y);'
refused 'complex numbers of float or double' 'double x[8]; forward(x);'
refused 'at most 31' 'using F = group_fft<float, 74>; C x[F::points]; F::forward(group, x, local);'
refused 'at most 31' 'real_group_fft<float, 0>::forward(group, local);'
refused 'fit 256 KB' 'group_fft<float, 1 << 20>::backward(group, local);'
refused "the transform's precision" 'group_fft<double, 8>::forward(group, local);'
exit $status
