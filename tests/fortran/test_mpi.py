"""FFTW-MPI and the module MKL_CDFT on two ranks: on ours, on the real ones and under `anyfft run`."""

import shutil

import pytest
from conftest import FFTW, FLAGS, HERE, LIBRARIES, MKLROOT, PEERS, run

MPI = ["mpifort", "mpi"]
ANYFFT = shutil.which("anyfft")
pytestmark = pytest.mark.skipif(not (FFTW / "libfftw3_mpi.so").exists(), reason="built without MPI")


def run_on_two_ranks(*command, **options):
    assert run(PEERS / "bin/mpiexec", "-n", "2", *command, **options) == ["passed"]  # From the other rank.


def cluster_libraries(width):
    layers = ["mkl_cdft_core", f"mkl_gf_{width}", "mkl_sequential", "mkl_core", f"mkl_blacs_intelmpi_{width}"]
    return layers + MPI


def test_fftw(builder):
    objects = builder.compile(HERE / "fftw_mpi.f90", f"-I{FFTW}/include", f"-I{PEERS}/include")
    run_on_two_ranks(builder.link(objects, FFTW, "fftw3_mpi", "fftw3", *MPI))
    run_on_two_ranks(builder.link(objects, PEERS / "lib", "fftw3_mpi", "fftw3", *MPI), on_anyfft=False)


def test_our_module(builder, width):
    sources = [MKLROOT / "include/mkl_cdft.f90", HERE / "cluster_dft.f90"]
    objects = builder.compile(*sources, f"-I{PEERS}/include", *FLAGS[width])
    run_on_two_ranks(builder.link(objects, MKLROOT / "lib", *cluster_libraries(width)))
    if width == "lp64":
        run_on_two_ranks(builder.link(objects, LIBRARIES, "anyfft_cdft", *MPI))


@pytest.mark.skipif(ANYFFT is None, reason="the anyfft command was not built")
def test_intels_module(builder, width):
    sources = [PEERS / "include/mkl_cdft.f90", HERE / "cluster_dft.f90"]
    objects = builder.compile(*sources, f"-I{PEERS}/include", "-fallow-argument-mismatch", *FLAGS[width])
    program = builder.link(objects, PEERS / "lib", "-Wl,--no-as-needed", *cluster_libraries(width))
    run_on_two_ranks(program, "only-the-plane", on_anyfft=False)  # Intel's 2025.3 crashes on the line.
    run_on_two_ranks(ANYFFT, "run", program)
