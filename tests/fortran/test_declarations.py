"""Our Fortran sources are standard, and declare what Intel's and FFTW's do."""

import os
import re

import pytest
from conftest import FFTW, LIBRARIES, MKLROOT, PEERS, call

STRICT = ["-fsyntax-only", "-std=f2003", "-Wall", "-Wextra", "-pedantic", "-Werror"]


def constants(path):
    code = re.sub("!.*", "", path.read_text()).upper()
    return dict(re.findall(r"\b((?:DFTI|FFTW)_\w+) *= *\+?(-?\d+)\b", code))


def module_that_includes(path, folder, suffix=".f90"):
    source = folder / f"user{suffix}"
    lines = ["module user", "use iso_c_binding", "implicit none", f"include '{path.name}'", "end module"]
    source.write_text("".join(f"      {line}\n" for line in lines))
    return [source, f"-I{path.parent}", f"-J{folder}"]


def test_sources_are_standard(tmp_path):
    call(os.environ["FC"], *STRICT, f"-J{tmp_path}", MKLROOT / "include/mkl_dfti.f90")
    for name, suffix in [("fftw3.f", ".f"), ("fftw3.f", ".f90"), ("fftw3.f03", ".f90")]:
        call(os.environ["FC"], *STRICT, *module_that_includes(FFTW / "include" / name, tmp_path, suffix))


@pytest.mark.parametrize(
    "ours",
    [MKLROOT / "include/mkl_dfti.f90", FFTW / "include/fftw3.f", FFTW / "include/fftw3.f03"],
    ids=lambda path: path.name,
)
def test_constants(ours):
    theirs = constants(PEERS / "include" / ours.name)
    theirs = {name: value for name, value in theirs.items() if not name.endswith("_R")}  # Those are reals.
    assert len(theirs) > 30
    assert theirs.items() <= constants(ours).items()


def test_interfaces_of_fftw(tmp_path):
    """As C prototypes, which have the names of the arguments too. The file for MPI includes the other."""
    name = "fftw3-mpi.f03" if (FFTW / "libfftw3_mpi.so").exists() else "fftw3.f03"

    def prototypes(folder):
        source = module_that_includes(folder / name, tmp_path)
        text = call(os.environ["FC"], "-fsyntax-only", "-fc-prototypes", *source).stdout
        return {line.replace("const ", "") for line in text.splitlines() if "fftw" in line}

    theirs = prototypes(PEERS / "include")
    assert len(theirs) > 130
    assert theirs - prototypes(FFTW / "include") == set()


@pytest.mark.parametrize(
    ("ours", "theirs", "pattern"),
    [
        (LIBRARIES / "libanyfft_fortran_rt.so", ["libmkl_rt.so"], r"(?i)dfti_(?!\w*_cpu$)\w+"),
        (FFTW / "libfftw3.so", ["libfftw3.so", "libfftw3_threads.so"], r"dfftw_\w+"),
        (FFTW / "libfftw3f.so", ["libfftw3f.so", "libfftw3f_threads.so"], r"sfftw_\w+"),
    ],
    ids=["dfti", "dfftw", "sfftw"],
)
def test_symbols(ours, theirs, pattern):
    def symbols(*libraries):
        words = call("nm", "-D", "--defined-only", *libraries).stdout.split()
        return {word for word in words if re.fullmatch(pattern, word)}

    assert symbols(ours) == symbols(*(PEERS / "lib" / each for each in theirs)) != set()
