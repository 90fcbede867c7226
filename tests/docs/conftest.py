import os
import subprocess

import pytest
from manual import ROOT


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """AnyFFT is installed, and the toolchain stands for a system that has FFTW, oneMKL and MPI."""
    prefix, tools = tmp_path_factory.mktemp("prefix"), tmp_path_factory.mktemp("tools")
    build = ROOT / os.environ["PYTHONPATH"] / ".."
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True, capture_output=True)
    system = os.environ["CONDA_PREFIX"]
    compiler = f"{system}/bin/x86_64-conda-linux-gnu-"
    for name in ("cc", "c++", "gfortran"):
        (tools / name).write_text(
            f'#!/bin/sh\nexec {compiler}{name} "$@" -idirafter {system}/include -L{system}/lib'
        )
        (tools / name).chmod(0o755)
    return os.environ | {
        "PREFIX": str(prefix),
        "PATH": f"{tools}:{os.environ['PATH']}",
        "CXX": compiler + "c++",
        "CMAKE_GENERATOR": "Ninja",
    }
