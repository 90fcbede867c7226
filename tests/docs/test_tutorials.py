"""Follows each tutorial as a reader would: saves its files, types its commands and checks what they print."""

import os
import re
import subprocess
import sys

import pytest
from manual import ROOT, TUTORIALS, samples

END = "The command has ended"


def assert_shows(expected, actual, sample):
    """`...` stands for any text, and more may come before and after."""
    pattern = ".*".join(re.escape(" ".join(piece.split())) for piece in expected.split("..."))
    assert re.search(pattern, " ".join(actual.split())), f"{sample} shows:\n{expected}\nbut got:\n{actual}"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """AnyFFT is installed, and the toolchain stands for a system that has FFTW and oneMKL."""
    prefix, tools = tmp_path_factory.mktemp("prefix"), tmp_path_factory.mktemp("tools")
    build = ROOT / os.environ["PYTHONPATH"] / ".."
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True, capture_output=True)
    system = os.environ["CONDA_PREFIX"]
    compiler = f"{system}/bin/x86_64-conda-linux-gnu-"
    (tools / "cc").write_text(f'#!/bin/sh\nexec {compiler}cc "$@" -idirafter {system}/include -L{system}/lib')
    (tools / "cc").chmod(0o755)
    return os.environ | {
        "PREFIX": str(prefix),
        "PATH": f"{tools}:{os.environ['PATH']}",
        "CXX": compiler + "c++",
        "CMAKE_GENERATOR": "Ninja",
    }


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.name)
def test_tutorial(page, tmp_path, request):
    blocks = [each for each in samples() if each.page == page]
    steps = []  # Each command, what it prints, and where the page says so.
    for sample, following in zip(blocks, [*blocks[1:], None], strict=True):
        if sample.language == "python":
            steps.append((sample.text, following.text, following))
        elif sample.language == "console":
            steps += [
                (*step.split("\n", 1), sample) for step in re.split(r"^\$ ", sample.text, flags=re.M)[1:]
            ]
        elif sample.language not in ("sh", "text"):
            (tmp_path / re.findall(r"`(\S+)`:$", sample.introduction)[0]).write_text(sample.text)

    if any(each.language == "python" for each in blocks):
        script = "".join(f"{code}\nprint('{END}')\n" for code, *_ in steps)
        command, environment = [sys.executable, "-Werror", "-c", script], None
    else:
        script = "".join(f"{{ {code}; }} || exit\necho {END}\n" for code, *_ in steps)
        command, environment = ["bash", "-c", script], request.getfixturevalue("environment")
    result = subprocess.run(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert result.returncode == 0, result.stdout
    for (_, expected, sample), actual in zip(steps, result.stdout.split(END)[:-1], strict=True):
        assert_shows(expected, actual, sample)
