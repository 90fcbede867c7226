"""Starts programs under `anyfft run`, and reads its report."""

import os
import subprocess
from collections import namedtuple
from pathlib import Path

PROGRAMS, PEERS = Path(os.environ["PROGRAMS"]), Path(os.environ["PEERS"])
ENVIRONMENT = {"PATH": os.environ["PATH"]}

Line = namedtuple("Line", "in_place plans planning_ms calls calls_ms")


def start(*words, env=None, **options):
    return subprocess.run(
        words, capture_output=True, text=True, env=ENVIRONMENT | (env or {}), timeout=120, **options
    )


def run(*words, **options):
    return start("anyfft", "run", *words, **options)


def report_of(*words, status=0, **options):
    """Its lines by their shapes, the total among them."""
    result = run("--report", *words, **options)
    assert result.returncode == status, result.stdout + result.stderr
    title, _columns, *lines = result.stderr.splitlines()
    assert title == "anyfft: the program's transforms"
    return {
        shape: Line(in_place == ["yes"], int(plans), float(planning_ms), int(calls), float(calls_ms))
        for shape, *in_place, plans, planning_ms, calls, calls_ms in map(str.split, lines)
    }


def calls_of(*words, **options):
    return {shape: line.calls for shape, line in report_of(*words, **options).items() if line.calls}
