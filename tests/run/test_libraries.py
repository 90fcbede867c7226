"""Programs for FFTW and oneMKL get their transforms from AnyFFT, and the report counts them."""

import signal

import pytest
from running import PEERS, PROGRAMS, calls_of, report_of, run, start

FFTW_CALLS = {"r2c,f64,24,1": 3, "c2c,f32,4x6,2": 1, "dct3xdht,f64,3x5,1": 1, "total": 5}


def real_calls(count):
    return {"r2c,f64,24,1": count, "total": count}


@pytest.mark.parametrize("name", ["fftw_pthreads", "fftw_openmp"])
def test_fftw_against_an_rpath(name):
    alone, served = start(PROGRAMS / name), run(PROGRAMS / name)
    assert (alone.returncode, served.returncode, served.stderr) == (0, 0, "")
    assert "anyfft" not in alone.stdout
    assert "anyfft" in served.stdout
    assert calls_of(PROGRAMS / name) == FFTW_CALLS


def test_we_come_before_the_users_preloads():
    theirs = str(PEERS / "libfftw3.so.3")
    assert calls_of(PROGRAMS / "fftw_pthreads", env={"LD_PRELOAD": theirs}) == FFTW_CALLS
    assert run("printenv", "LD_PRELOAD", env={"LD_PRELOAD": theirs}).stdout.endswith(f":{theirs}\n")


@pytest.mark.parametrize("name", ["mkl_single", "mkl_layers"])
def test_mkl_keeps_all_but_its_transforms(name):
    served = run(PROGRAMS / name)
    assert (served.returncode, served.stderr) == (0, "")
    assert "Intel" in served.stdout
    assert calls_of(PROGRAMS / name) == real_calls(2)


@pytest.mark.parametrize("folder", ["", f"{PEERS}/"], ids=["name", "path"])
@pytest.mark.parametrize(
    "words", ["libfftw3.so", "libfftw3.so.3", "libfftw3_omp.so.3", "libmkl_rt.so.2", "libmkl_rt.so.2 dfti"]
)
def test_dlopen(folder, words):
    library, *interface = words.split()
    assert start(PROGRAMS / "opens", folder + library, *interface).returncode == 0
    assert calls_of(PROGRAMS / "opens", folder + library, *interface) == real_calls(1)


def test_renamed_copy_as_in_a_wheel(tmp_path):
    copy = tmp_path / "libfftw3-1a2b3c.so.3"
    copy.write_bytes((PEERS / "libfftw3.so.3").read_bytes())
    assert calls_of(PROGRAMS / "opens", copy) == real_calls(1)


def test_columns_of_the_report():
    report = report_of(PROGRAMS / "fftw_pthreads")
    total = report.pop("total")
    assert [shape for shape, line in report.items() if line.in_place] == ["c2c,f32,4x6,2"]
    assert total.plans == sum(line.plans for line in report.values()) >= 3
    assert total.planning_ms > 0
    assert total.calls_ms == pytest.approx(sum(line.calls_ms for line in report.values()), abs=0.003)
    assert start("anyfft", "plan", *report).returncode == 0


def test_report_has_the_children():
    calls = calls_of("sh", "-c", '"$0" & "$0"; wait', PROGRAMS / "fftw_pthreads")
    assert calls == {shape: 2 * count for shape, count in FFTW_CALLS.items()}


def test_report_of_a_killed_program():
    assert calls_of(PROGRAMS / "fftw_pthreads", "die", status=-signal.SIGKILL) == FFTW_CALLS


def test_more_shapes_than_rows():
    calls = calls_of(PROGRAMS / "many_shapes")
    assert calls.pop("total") == sum(calls.values()) == 2 * 31 * 600
    assert calls.pop("others") > 0
    assert set(calls.values()) == {2}


def test_nothing_is_timed_without_a_report():
    assert "tally" not in run("env").stdout.lower()
    assert "tally" in run("--report", "env").stdout.lower()


def test_report_of_no_transforms():
    assert run("--report", "true").stderr == "anyfft: no transform reached AnyFFT\n"


def test_tally_that_is_some_other_file(tmp_path):
    other = tmp_path / "other"
    other.write_bytes(bytes(1 << 22))
    result = run("--report", "env", f"ANYFFT_RUN_TALLY={other}", PROGRAMS / "fftw_pthreads")
    assert result.returncode == 0
    assert other.read_bytes() == bytes(1 << 22)
