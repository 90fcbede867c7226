"""Runs the manual's Python samples, and its sessions with the anyfft command."""

import re
import subprocess

import pytest
from manual import topic_samples


@pytest.mark.parametrize("sample", topic_samples("python"), ids=str)
def test_python(sample):
    if "import cupy" in sample.text:
        pytest.importorskip("cupy")
    exec(compile("\n" * sample.line + sample.text, sample.page, "exec"), {})


@pytest.mark.parametrize("sample", topic_samples("console"), ids=str)
def test_console(sample):
    """What a command prints depends on the machine, so only its status counts."""
    for command in re.findall(r"^\$ (anyfft .*)", sample.text, flags=re.MULTILINE):
        subprocess.run(command.split(), check=True)
