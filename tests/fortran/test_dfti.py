"""MKL_DFTI: our module and Intel's, on our libraries, on mklroot and on Intel's library."""

import pytest
from conftest import FLAGS, HERE, LIBRARIES, MKLROOT, PEERS, run

OUR_MODULE = MKLROOT / "include/mkl_dfti.f90"
INTELS_MODULE = PEERS / "include/mkl_dfti.f90"
PRELOAD = {"LD_PRELOAD": f"{LIBRARIES}/libanyfft_fortran_rt.so"}
both_modules = pytest.mark.parametrize("module", [OUR_MODULE, INTELS_MODULE], ids=["ours", "intels"])


def objects(builder, width, module=OUR_MODULE, program="dfti.f90", *flags):
    return builder.compile(module, HERE / program, *FLAGS[width], *flags)


def layers(width, threading="sequential"):
    return f"mkl_gf_{width}", f"mkl_{threading}", "mkl_core"


@both_modules
def test_on_our_library(builder, width, module):
    run(builder.link(objects(builder, width, module), LIBRARIES, f"anyfft_fortran_{width}"))


@pytest.mark.parametrize("flag", ["-fno-underscoring", "-fsecond-underscore"])
def test_other_spellings(builder, flag):
    run(
        builder.link(objects(builder, "lp64", OUR_MODULE, "dfti.f90", flag), LIBRARIES, "anyfft_fortran_lp64")
    )


@both_modules
def test_built_for_intels_layers(builder, width, module):
    program = builder.link(objects(builder, width, module), PEERS / "lib", *layers(width))
    run(program, on_anyfft=False)
    other = "ILP64" if width == "lp64" else "LP64"  # Only libmkl_rt heeds this.
    run(program, **PRELOAD, MKL_INTERFACE_LAYER=other)
    run(program, LD_PRELOAD=" ".join(f"{MKLROOT}/lib/lib{each}.so.2" for each in layers(width)))


def test_built_for_intels_single_library(builder, width):
    program = builder.link(objects(builder, width, INTELS_MODULE), PEERS / "lib", "mkl_rt")
    run(program, **PRELOAD, **({"MKL_INTERFACE_LAYER": "GNU,ilp64"} if width == "ilp64" else {}))


def test_layer_that_the_program_chooses(builder):
    compiled = objects(builder, "ilp64", OUR_MODULE, "chooses_layer.f90")
    run(builder.link(compiled, PEERS / "lib", "mkl_rt"), **PRELOAD)


def test_on_mklroot(builder, width):
    run(builder.link(objects(builder, width), MKLROOT / "lib/intel64", *layers(width, "gnu_thread")))
    run(builder.link(objects(builder, width), MKLROOT / "lib", "mkl_rt"), MKL_INTERFACE_LAYER=width.upper())


@pytest.mark.parametrize("linked", [["-Wl,--no-as-needed", "mkl_rt"], []], ids=["linked", "opened"])
def test_intels_handles_are_passed_on(builder, width, linked):
    compiled = objects(builder, width, OUR_MODULE, "beside_intel.f90")
    program = builder.link(compiled, LIBRARIES, f"anyfft_fortran_{width}", *linked)
    run(
        program,
        PEERS / "lib/libmkl_rt.so",
        MKL_INTERFACE_LAYER=width.upper(),
        MKL_THREADING_LAYER="SEQUENTIAL",
    )


@pytest.mark.parametrize(("threading", "threads"), [("sequential", "1"), ("intel_thread", "2")])
def test_service_functions(builder, width, threading, threads):
    compiled = objects(builder, width, OUR_MODULE, "service.f90")
    assert run(builder.link(compiled, MKLROOT / "lib", *layers(width, threading))) == [threads]
    backward = ["-Wl,--start-group", *reversed(layers(width, threading)), "-Wl,--end-group"]
    assert run(builder.link(compiled, MKLROOT / "lib", *backward)) == [threads]
