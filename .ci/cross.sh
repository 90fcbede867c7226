# shellcheck shell=bash
# For the scripts that build for other systems, from the repository's root.

# The toolchain's flags and headers are for this one.
unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH

# need PROGRAM DEBIAN_PACKAGES
need() {
  type -P "$1" >/dev/null || { echo "This needs $1: apt install $2" >&2 && exit 1; }
}

# install_packages PREFIX PACKAGE...: unless it has them already.
install_packages() (
  mkdir -p "${1%/*}"
  exec 3>"$1.lock"
  flock 3
  [[ $(cat "$1/packages.txt" 2>/dev/null) != "${*:2}" ]] || exit 0
  rm -rf "$1"
  .ci/conda create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
  echo "${*:2}" >"$1/packages.txt"
)

# install_googletest PRESET: conda-forge has none for these systems.
install_googletest() {
  local source=/usr/src/googletest build=$PWD/build/$1
  [[ ! -d $build/target/lib/cmake/GTest ]] || return 0
  [[ -f $source/CMakeLists.txt ]] || { echo "This needs GoogleTest in $source: apt install googletest" >&2 && exit 1; }
  cmake -S $source -B "$build/googletest" -G Ninja --log-level=WARNING \
    --toolchain "$PWD/cmake/$1.cmake" --install-prefix "$build/target" -DBUILD_GMOCK=OFF -Wno-deprecated
  cmake --build "$build/googletest" --target install
}
