"""The program's arguments, streams, signals and status are its own, with a report or without."""

import os
import signal
import subprocess

import pytest
from running import ENVIRONMENT, run, start


@pytest.fixture(params=[[], ["--report"]], ids=["plain", "report"])
def options(request):
    return request.param


def test_arguments(options):
    words = ["--report", "--help", "", "a b", "--", "++", "info", "*"]
    assert run(*options, "printf", "[%s]", *words).stdout == "".join(f"[{word}]" for word in words)
    assert run(*options, "--", "sh", "-c", "echo $0").stdout == "sh\n"


def test_streams_and_status(options):
    result = run(*options, "sh", "-c", "cat; echo warning >&2; exit 42", input="text")
    assert (result.returncode, result.stdout) == (42, "text")
    assert result.stderr.startswith("warning\n")


def test_no_file_is_left_open(options):
    assert run(*options, "ls", "/proc/self/fd").stdout == start("ls", "/proc/self/fd").stdout


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGSEGV, signal.SIGKILL])
def test_death_by_a_signal(options, number):
    assert run(*options, "sh", "-c", f"ulimit -c 0; kill -{int(number)} $$").returncode == -number


def test_ignored_and_blocked_signals_are_inherited(options):
    def prepare():
        for number in signal.SIGHUP, signal.SIGCHLD:
            signal.signal(number, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

    words = "grep", "^Sig[BI]", "/proc/self/status"
    assert run(*options, *words, preexec_fn=prepare).stdout == start(*words, preexec_fn=prepare).stdout


def started(options, script):
    """The script has printed a line, and its input stays open."""
    words = "anyfft", "run", *options, "sh", "-c", script
    process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT)
    assert process.stdout.readline()
    return process


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1])
def test_signal_reaches_the_program(options, number):
    with started(options, f"trap 'exit 9' {int(number)}; echo; while :; do sleep 0.05; done") as process:
        process.send_signal(number)
        assert process.wait(timeout=60) == 9


def test_kill_ends_the_program(options):
    with started(options, "echo; read line") as process:
        process.kill()
        assert process.stdout.read() == b""


def test_program_can_close_its_output(options):
    with started(options, "echo; exec >&-; read line") as process:
        assert process.stdout.read() == b""
        assert process.poll() is None


def test_missing_program(options):
    result = run(*options, "no-such-program")
    assert result.returncode == 127
    assert "cannot run no-such-program" in result.stderr
    assert run(*options, os.devnull).returncode == 126


@pytest.mark.parametrize("words", [[], ["--report"], ["--"], ["--unknown", "true"]])
def test_bad_command_line(words):
    result = run(*words)
    assert result.returncode == 2
    assert result.stderr
