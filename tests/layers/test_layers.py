"""Each folder that ships includes only what docs/architecture.md allows it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SUFFIXES = (".c", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".in")
SEARCH_PATH = ("src", "include", "compat", "tests", ".")

API, MATHS, MPI_API = "include", "include/anyfft/device", "include/anyfft/mpi"
CORE = {API, "src/os", "src/core", "src/core/roots"}
GPU = CORE | {MATHS, "src/gpu/kernel", "src/gpu/plan", "src/gpu/run"}
OVER_THE_API = {API, "src/os"}
MKL = OVER_THE_API | {MPI_API, "compat", "src/mpi", "src/fronts/fortran"}

MAY_USE = {
    API: set(),
    MATHS: set(),
    MPI_API: {API},
    "compat": {API, MPI_API},
    "src/os": {API},
    "src/core": CORE,
    "src/core/roots": CORE,
    "src/cpu": CORE | {MATHS},
    "src/gpu/kernel": {MATHS},
    "src/gpu/plan": GPU - {"src/gpu/run"},
    "src/gpu/run": GPU,
    "src/backends/cuda": GPU,
    "src/backends/sycl": GPU,
    "src/api": GPU | {"src/cpu", "src/backends/cuda", "src/backends/sycl"},
    "src/legacy": {API, MPI_API, "compat"},
    "src/mpi": OVER_THE_API | {MPI_API, "src/core/roots"},
    "src/fronts/fftw": OVER_THE_API | {"src/fronts/fortran"},
    "src/fronts/fftw/mpi": OVER_THE_API | {MPI_API, "src/mpi", "src/fronts/fftw"},
    "src/fronts/fortran": set(),
    "src/fronts/mkl": MKL,
    "src/fronts/mkl/mklroot": MKL | {"src/fronts/mkl", "src/fronts/fftw"},
    "src/verify": OVER_THE_API,
    "src/run": OVER_THE_API,
    "cli": OVER_THE_API | {"src/run", "src/verify"},
    "python": {API},
}


def layer_of(path):
    """The longest name in MAY_USE that the path starts with, or else its folder."""
    name = path.relative_to(ROOT).as_posix()
    return max(
        (each for each in MAY_USE if re.match(each + "[/.]", name)), key=len, default=str(Path(name).parent)
    )


def included(path):
    for quote, name in re.findall(r'^\s*#\s*include\s*(["<])([^">]+)', path.read_text(), flags=re.MULTILINE):
        folders = [path.parent] * (quote == '"') + [ROOT / each for each in SEARCH_PATH]
        found = next((folder / name for folder in folders if (folder / name).is_file()), None)
        if found:
            yield found.resolve()


def sources(top):
    return [path for path in (ROOT / top).rglob("*") if path.suffix in SUFFIXES]


@pytest.mark.parametrize("top", ["include", "compat", "src", "cli", "python"])
def test_includes(top):
    uses = [(path, header) for path in sources(top) for header in included(path)]
    assert uses
    forbidden = [
        f"{path.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
        for path, header in uses
        if layer_of(header) not in {layer_of(path), *MAY_USE.get(layer_of(path), ())}
    ]
    assert not forbidden, "\n".join(forbidden)


def test_every_source_is_in_a_layer():
    assert {layer_of(path) for path in sources("src")} <= MAY_USE.keys()
