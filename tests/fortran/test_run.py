"""Programs that were built for oneMKL and for FFTW, under `anyfft run`."""

import shutil

import pytest
from conftest import FLAGS, HERE, PEERS, run

ANYFFT = shutil.which("anyfft")
pytestmark = pytest.mark.skipif(ANYFFT is None, reason="the anyfft command was not built")


@pytest.fixture(params=["layers", "single"])
def intels_libraries(request, width):
    return [f"mkl_gf_{width}", "mkl_sequential", "mkl_core"] if request.param == "layers" else ["mkl_rt"]


def test_dfti(builder, width, intels_libraries):
    objects = builder.compile(PEERS / "include/mkl_dfti.f90", HERE / "dfti.f90", *FLAGS[width])
    program = builder.link(objects, PEERS / "lib", *intels_libraries)
    run(ANYFFT, "run", program, MKL_INTERFACE_LAYER=width.upper())


def test_legacy_fftw_in_onemkl(builder, width, intels_libraries):
    objects = builder.compile(HERE / "fftw_plane.f90", f"-I{PEERS}/include", *FLAGS[width])
    program = builder.link(objects, PEERS / "lib", *intels_libraries)
    run(program, on_anyfft=False, MKL_INTERFACE_LAYER=width.upper())
    run(ANYFFT, "run", program, MKL_INTERFACE_LAYER=width.upper())


def test_legacy_fftw(builder):
    objects = builder.compile(HERE / "fftw_plane.f90", f"-I{PEERS}/include")
    run(ANYFFT, "run", builder.link(objects, PEERS / "lib", "fftw3"))
