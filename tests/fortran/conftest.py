"""Builds and runs Fortran programs. The environment names the compiler and the folders."""

import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
LIBRARIES = Path(os.environ["LIBRARIES"])
PEERS = Path(os.environ["PEERS"])  # The prefix that has oneMKL and FFTW.
MKLROOT = LIBRARIES / "anyfft/mklroot"
FFTW = LIBRARIES / "anyfft/fftw"
FLAGS = {"lp64": [], "ilp64": ["-fdefault-integer-8"]}


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}"
    return done


def run(program, *arguments, on_anyfft=True, **environment):
    """The lines that it prints before its verdict."""
    done = call(program, *arguments, env={"ANYFFT_VERBOSE": "1", **environment})
    *lines, verdict = done.stdout.splitlines()
    assert verdict.endswith("passed")
    assert ("anyfft" in done.stderr) == on_anyfft
    return lines


class Builder:
    def __init__(self, folders):
        self.folders = folders
        self.objects = {}

    def compile(self, *arguments):
        """The sources and flags that follow checks.f90. Each such list is compiled once."""
        if arguments not in self.objects:
            folder = self.folders.mktemp("objects")
            call(os.environ["FC"], "-c", HERE / "checks.f90", *arguments, cwd=folder)
            self.objects[arguments] = sorted(folder.glob("*.o"))
        return self.objects[arguments]

    def link(self, objects, folder, *libraries):
        """builtin.specs keeps the toolchain's folder from coming before `folder`."""
        program = self.folders.mktemp("program") / "program"
        paths = [f"-L{folder}", f"-L{PEERS}/lib", f"-Wl,-rpath,{folder}:{PEERS}/lib", "-Wl,--as-needed"]
        names = [each if each.startswith("-") else f"-l{each}" for each in libraries]
        call(os.environ["FC"], "-specs=builtin.specs", *objects, *paths, *names, "-ldl", "-o", program)
        return program


@pytest.fixture(scope="session")
def builder(tmp_path_factory):
    return Builder(tmp_path_factory)


@pytest.fixture(params=FLAGS)
def width(request):
    return request.param
