"""The anyfft command, as a user runs it."""

import json
import os
import subprocess

import pytest


def run(*arguments, **environment):
    return subprocess.run(
        ["anyfft", *arguments], capture_output=True, text=True, env=os.environ | environment
    )


def report(*arguments, status=0, **environment):
    result = run(*arguments, "--json", **environment)
    assert result.returncode == status, result.stdout + result.stderr
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def cuda():
    return report("info")["cuda"]


@pytest.fixture(params=["cpu", "cuda"])
def engine(request, cuda):
    if request.param == "cuda" and not cuda["available"]:
        pytest.skip(cuda["reason"])
    return f"--engine={request.param}"


def test_info(tmp_path):
    cache = tmp_path / 'a "cache"'
    (cache / "1").mkdir(parents=True)
    (cache / "1/2.anyfft-kernel").write_text("four")
    (cache / "other").write_text("not ours")
    hidden = {"ANYFFT_CACHE_DIR": str(cache), "CUDA_VISIBLE_DEVICES": ""}
    found = report("info", **hidden)
    assert found["version"] == run("--version").stdout.strip()
    assert found["cpu"]["threads"] == len(os.sched_getaffinity(0))
    assert found["kernel_cache"] == {"directory": str(cache), "kernels": 1, "bytes": 4}
    assert "NVIDIA driver" in found["cuda"]["reason"]
    assert f"  reason: {found['cuda']['reason']}\n" in run("info", **hidden).stdout
    assert report("plan", "c2c,f32,64")[0]["recipe"].startswith(found["cpu"]["instruction_sets"][0])
    assert len(report("info", ANYFFT_ISA="baseline")["cpu"]["instruction_sets"]) == 1
    assert report("info", ANYFFT_CACHE_DIR="off")["kernel_cache"]["directory"] is None


@pytest.mark.parametrize(("asked", "chosen"), [("", "cpu"), ("sycl", "sycl")])
def test_info_gives_each_sycl_device_its_engine(asked, chosen):
    sycl = report("info", ONEAPI_DEVICE_SELECTOR="*:cpu", ANYFFT_ENGINE=asked)["sycl"]
    if "cannot open" in sycl.get("reason", ""):
        pytest.skip(sycl["reason"])
    assert {(each["engine"], each["available"]) for each in sycl["devices"]} == {(chosen, True)}
    refused = report("info", ANYFFT_ENGINE="hip")["sycl"]
    assert (refused["available"], refused["devices"]) == (False, [])
    assert "ANYFFT_ENGINE" in refused["reason"]


def test_output_that_is_lost_is_a_failure():
    with open("/dev/full", "w") as full:
        assert subprocess.run(["anyfft", "plan", "c2c,f32,8"], stdout=full).returncode == 1


def test_plan(engine):
    short, large = report("plan", engine, "c2c,f32,16", "c2c,f64,2048x2048,2")
    assert (short["shape"], short["passes"], short["scratch_bytes"]) == ("c2c,f32,16,1,packed", 1, 0)
    assert large["passes"] >= 2
    assert large["recipe"] in run("plan", engine, "c2c,f64,2048x2048,2").stdout


def test_plan_warms_the_kernel_cache(cuda, tmp_path):
    if not cuda["available"]:
        pytest.skip(cuda["reason"])
    report("plan", "--engine=cuda", "r2c,f32,400,10", ANYFFT_CACHE_DIR=str(tmp_path))
    assert list(tmp_path.glob("*/*.anyfft-kernel"))


SHAPES = ["c2c,f32,1009", "r2c,f64,12x30,3", "c2r,f32,75,20,interleaved", "c2r,f64,6x15,2,inplace"]


@pytest.mark.parametrize("placement", [[], ["--in-place"]])
def test_verify_and_bench(engine, placement):
    checked = report("verify", engine, *placement, *SHAPES)
    assert [0 < each["error"] <= each["bound"] < 1e-6 for each in checked] == [True] * 4
    timed = report("bench", engine, "--threads=1", *placement, *SHAPES)
    assert [each["seconds"] > 0 for each in timed] == [True] * 4
    assert timed[0]["bytes_per_second"] * timed[0]["seconds"] == pytest.approx(2 * 8 * 1009)


@pytest.mark.parametrize("options", [[], ["--in-place", "--orthonormal"]])
def test_real_to_real(engine, options):
    kinds = ["r2hc", "hc2r", "dht", *(f"{name}{number}" for name in ("dct", "dst") for number in "1234")]
    shapes = [*(f"{kind},f32,30,7" for kind in kinds), "dct2xdst1,f64,12x9,3,interleaved"]
    assert [0 < each["error"] <= each["bound"] for each in report("verify", engine, *options, *shapes)] == [
        True
    ] * 12
    assert report("bench", engine, *options, shapes[-1])[0]["seconds"] > 0


def test_progress_is_on_standard_error():
    result = run("verify", *SHAPES)
    assert [line[:5] for line in result.stderr.splitlines()] == ["[1/4]", "[2/4]", "[3/4]", "[4/4]"]
    assert result.stdout.count(" ok: ") == 4


@pytest.mark.parametrize("command", ["plan", "verify", "bench"])
def test_a_failure_does_not_stop_the_rest(command):
    too_large, small = report(command, "c2c,f64,100000000000000003", "c2c,f32,8", status=1)
    assert "memory" in too_large["failure"]
    assert "failure" not in small
    (hidden,) = report(command, "--engine=cuda", "c2c,f32,8", status=1, CUDA_VISIBLE_DEVICES="")
    assert "NVIDIA driver" in hidden["failure"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "verify"),
        ("plan", "SHAPE"),
        ("plan 1024", "expected kind,precision,lengths"),
        ("plan c2c,f32,8 c2c,f16,8", "'f16' is not one of f32 f64"),
        ("plan c2c,f32,8x", "'' is not a number"),
        ("plan dct5,f32,8", "'dct5' is not one of"),
        ("plan dct1,f32,1", "a DCT-I (dct1) needs at least 2 points"),
        ("plan dct2xdct2,f32,8", "needs one for each axis"),
        ("plan dct2xc2c,f32,8x8", "'c2c' is not one of"),
        ("plan c2c,f32,0", "must be at least 1"),
        ("plan c2c,f32,2x2x2x2x2x2x2x2", "from 1 to 7"),
        ("plan c2c,f32,99999999999999999999", "overflows"),
        ("bench c2c,f32,4000000000x4000000000", "overflows"),
        ("plan --engine hip c2c,f32,8", "--engine"),
        ("plan --threads 0 c2c,f32,8", "--threads"),
    ],
)
def test_misuse(arguments, message):
    result = run(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
