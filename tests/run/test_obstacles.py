"""A program that cannot be served runs as it is, after a message that says why."""

import os
import stat

import pytest
from running import PROGRAMS, run


def assert_left_alone(result, reason):
    message = result.stderr.splitlines()[0]
    assert reason in message
    assert message.endswith("It runs without AnyFFT.")


def altered(folder, content, mode=0o755):
    path = folder / "program"
    path.write_bytes(content)
    path.chmod(mode)
    return path


@pytest.fixture
def program():
    return bytearray((PROGRAMS / "fftw_pthreads").read_bytes())


@pytest.mark.parametrize("outer", [[], ["anyfft", "run"]], ids=["alone", "nested"])
@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("static", "is statically linked"),
        ("fftw_inside", "has FFTW linked in"),
        ("fftw_stripped", "has FFTW linked in"),
        ("mkl_inside", "has oneMKL's DFT linked in"),
    ],
)
def test_linked_in(outer, name, reason):
    result = run(*outer, name, env={"PATH": f"{os.environ['PATH']}:{PROGRAMS}"})
    assert_left_alone(result, reason)
    assert result.returncode == 7


def test_other_mpi():
    result = run("--report", PROGRAMS / "other_mpi")
    assert_left_alone(result, "neither MPICH nor Open MPI")
    assert result.returncode == 0


@pytest.mark.parametrize(("bit", "reason"), [(stat.S_ISUID, "set-user-ID"), (stat.S_ISGID, "set-group-ID")])
def test_privileges(tmp_path, program, bit, reason):
    result = run(altered(tmp_path, program, 0o750 | bit))
    assert_left_alone(result, reason)
    assert result.returncode == 0


@pytest.mark.parametrize(("offset", "value", "reason"), [(4, 1, "32-bit"), (18, 21, "kind of processor")])
def test_other_machines(tmp_path, program, offset, value, reason):
    program[offset] = value  # The class or the machine in the ELF header.
    result = run(altered(tmp_path, program))
    assert_left_alone(result, reason)
    assert result.returncode in (0, 126)  # Kernels differ in what they check.


def test_damaged_section_table(tmp_path, program):
    """The loader does not read it, so the program still runs."""
    program[40:48] = (len(program) - 100).to_bytes(8, "little")
    result = run(altered(tmp_path, program))
    assert (result.returncode, result.stderr) == (0, "")
    assert "anyfft" in result.stdout


def test_script(tmp_path):
    result = run(altered(tmp_path, f"#!/bin/sh\n'{PROGRAMS}/fftw_pthreads'\n".encode()))
    assert (result.returncode, result.stderr) == (0, "")
    assert "anyfft" in result.stdout
