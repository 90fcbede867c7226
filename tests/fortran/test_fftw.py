"""FFTW's two Fortran interfaces, on our libfftw3, on mklroot and on FFTW."""

import pytest
from conftest import FFTW, FLAGS, HERE, MKLROOT, PEERS, run

LIBFFTW3 = ["fftw3_threads", "fftw3f_threads", "fftw3", "fftw3f"]


@pytest.fixture(scope="session", params=["double", "single"])
def legacy(request, tmp_path_factory):
    source = HERE / "fftw_legacy.f90"
    if request.param == "double":
        return source
    single = tmp_path_factory.mktemp("single") / source.name
    single.write_text(source.read_text().replace("dfftw_", "sfftw_").replace("wp = dp", "wp = sp"))
    return single


def test_legacy(builder, legacy):
    objects = builder.compile(legacy, f"-I{FFTW}/include")
    run(builder.link(objects, FFTW, *LIBFFTW3))
    run(builder.link(objects, PEERS / "lib", *LIBFFTW3), on_anyfft=False)


def test_legacy_on_mklroot(builder, legacy, width):
    objects = builder.compile(legacy, f"-I{MKLROOT}/include/fftw", *FLAGS[width])
    run(builder.link(objects, MKLROOT / "lib", f"mkl_intel_{width}", "mkl_sequential", "mkl_core"), "mklroot")
    run(builder.link(objects, MKLROOT / "lib", "mkl_rt"), "mklroot", MKL_INTERFACE_LAYER=width.upper())


def test_legacy_with_two_underscores(builder):
    objects = builder.compile(HERE / "fftw_legacy.f90", f"-I{FFTW}/include", "-fsecond-underscore")
    run(builder.link(objects, FFTW, *LIBFFTW3))


@pytest.mark.parametrize("include", [FFTW / "include", PEERS / "include"], ids=["ours", "fftws"])
def test_2003(builder, width, include):
    objects = builder.compile(HERE / "fftw_2003.f90", f"-I{include}", *FLAGS[width])
    run(builder.link(objects, FFTW, *LIBFFTW3))
    run(builder.link(objects, MKLROOT / "lib", "mkl_rt"))
