"""Types the commands of the manual's topics. Their output depends on the machine, so only status counts."""

import shutil
import subprocess

import pytest
from manual import ROOT, commands, topic_samples

READERS_SOURCES = {
    "native.c": "tests/package/c_only/native.c",
    "native.cpp": "tests/package/native.cpp",
    "poisson.cpp": "examples/mpi/poisson.cpp",
    "solver.c": "tests/run/on_fftw_mpi.c",
    "spectrum.f90": "tests/package/fortran/spectrum.f90",
}


@pytest.mark.parametrize("sample", topic_samples("console"), ids=str)
def test_console(sample, environment, tmp_path):
    for name, source in READERS_SOURCES.items():
        shutil.copy(ROOT / source, tmp_path / name)
    script = "PATH=$PREFIX/bin:$PATH\n" + "".join(f"{{ {code}; }} || exit\n" for code, _ in commands(sample))
    subprocess.run(["bash", "-c", script], cwd=tmp_path, env=environment, check=True)
