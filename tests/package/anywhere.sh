#!/usr/bin/env bash
# anywhere.sh [STEP...]
# Installs the last commit in the ways that users do, outside the checkout. Most steps compile the library
# again, so ./dev test leaves this out. It uses the system's python3, compilers and cmake, and PyPI.
# The pip and clang steps fetch Highway, unless CMAKE_PREFIX_PATH names one. All but no-gil run by default.
#   archive  A C, an ISO C++ and a SYCL program, with the archive of ./dev package. ./dev test does this too.
#   wheel    The wheel of ./dev package in a new environment: our Python tests, and SciPy's and NumPy's.
#   pip      pip install from the git URL.
#   no-gil   The same with the free-threaded Python that FREE_THREADED_PYTHON names, and the tests of threads.
#   fetch    The same three programs, with FetchContent from the git URL.
#   clang    Plain CMake with Clang, checked by its own anyfft command.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
url=file://$root commit=$(git -C "$root" rev-parse HEAD)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# python_tests ENVIRONMENT REQUIREMENT
python_tests() {
  "$1/bin/pip" install --quiet "$2" array-api-strict hypothesis pytest scipy torch
  "$1/bin/pytest" --quiet "$root/tests/python"
}

step_archive() {
  "$root/dev" build anyfft_libraries
  "$root/dev" exec ctest --test-dir "$root/build/default" -R '^package$' --no-tests=error --output-on-failure
}

step_wheel() {
  "$root/dev" package
  "$root/dev" exec python -m venv wheel
  python_tests wheel "$root"/dist/anyfft-*manylinux*.whl
  wheel/bin/python "$root/tests/python/scipy_suite.py"
}

step_pip() {
  python3 -m venv pip
  python_tests pip "git+$url@$commit"
}

step_no-gil() {
  "$FREE_THREADED_PYTHON" -m venv no-gil
  no-gil/bin/pip install --quiet "git+$url@$commit" pytest scipy
  no-gil/bin/pytest --quiet "$root/tests/python/test_threads.py"
}

step_fetch() {
  "$root/dev" exec cmake -S "$root/tests/package" -B fetch -G Ninja -DANYFFT_MPI=OFF \
    -DANYFFT_URL="$url" -DANYFFT_COMMIT="$commit"
  "$root/dev" exec cmake --build fetch
  for program in dfti native sycl; do "$root/dev" exec "fetch/$program"; done
  ANYFFT_ENGINE=sycl "$root/dev" exec fetch/sycl
}

step_clang() {
  local share # Of the toolchain, only the command's two header libraries are used.
  share=$("$root/dev" exec printenv CONDA_PREFIX)/share/cmake
  cmake -S "$root" -B clang -DCMAKE_CXX_COMPILER=clang++ -DCLI11_DIR="$share/CLI11" -Dnlohmann_json_DIR="$share/nlohmann_json"
  cmake --build clang
  cmake --install clang --prefix clang/prefix
  # shellcheck disable=SC2046 # The benchmark's shapes, but for the largest.
  clang/prefix/bin/anyfft verify \
    $(grep -Ev '^(group|long|multi)|interleaved' "$root/bench/cpu.csv" | cut -d, -f2-) r2c,f32,96x96x96 c2c,f64,1000000
}

(($# > 0)) || set -- archive wheel pip fetch clang
for step; do "step_$step"; done
echo "Passed: $*"
