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


def test_the_sycl_engine(tmp_path):
    if "cannot open" in report("info")["sycl"].get("reason", ""):
        pytest.skip("libanyfft_sycl or its runtime is missing")
    settings = {"ONEAPI_DEVICE_SELECTOR": "*:cpu", "ANYFFT_CACHE_DIR": str(tmp_path)}
    (checked,) = report("verify", "--engine=sycl", "r2c,f32,6x10,70", **settings)
    assert checked["engine"] == "sycl"
    assert 0 < checked["error"] <= checked["bound"]
    assert "table-driven" not in checked["recipe"]
    (kernel,) = tmp_path.rglob("*.anyfft-kernel")
    written = kernel.stat().st_ino
    (timed,) = report("bench", "--engine=sycl", "r2c,f32,6x10,70", **settings)
    assert timed["seconds"] > 0
    assert kernel.stat().st_ino == written
    (refused,) = report("plan", "--engine=sycl", "c2c,f32,8", status=1, ANYFFT_KERNEL_COMPILER="no")
    assert "ANYFFT_KERNEL_COMPILER" in refused["failure"]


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


TYPED = {
    "1024": "c2c,f64,1024,1,packed",
    "480X640": "c2c,f64,480x640,1,packed",
    "480 \N{MULTIPLICATION SIGN} 640": "c2c,f64,480x640,1,packed",
    "(48, 64),10": "c2c,f64,48x64,10,packed",
    "2^10*3": "c2c,f64,1024x3,1,packed",
    "2**4x1e2": "c2c,f64,16x100,1,packed",
    "1_000": "c2c,f64,1000,1,packed",
    "C2C,Float32,65,536": "c2c,f32,65,536,packed",
    "400, 2^3, rfft, single, in-place": "r2c,f32,400,8,inplace",
    "DCTxdst1 8x8": "dct2xdst1,f64,8x8,1,packed",
}


def shapes(*arguments):
    return [each["shape"] for each in report("plan", *arguments)]


def test_shapes_as_people_type_them():
    assert shapes(*TYPED) == list(TYPED.values())
    assert shapes("R2C", "8", "c2c,16", "float32") == ["r2c,f32,8,1,packed", "c2c,f32,16,1,packed"]


LISTS = {
    "a shape on each line": "# Mine\nr2c,f32,1024,2000\n\nc2c f64 48x64\n",
    "bench's": "group,kind,precision,lengths,batch,layout\na,r2c,f32,1024,2000,packed\n"
    "b,c2c,f64,48x64,1,packed",
    "Excel's": "\ufeffMy sizes,,,\r\n,,,\r\nSize,Type,Batch size,DType\r\n"
    '"1,024",R2C,2.00E+03,float32\r\n48x64,,,\r\n',
    "German": "sep=;\rKind;Notiz;Lengths;Batch;Precision\r"
    'r2c;"a;\r""b""";1.024;2000,0;f32\rc2c;;48x64;1;f64\r',
    "tabs": "kind\tlength (samples)\tcount\tdtype\n r2c \t1\xa0024\t2000.0\tf32\nc2c\t48 x 64\n",
    "whole shapes": 'shape,seconds\n"r2c,f32,1024,2000,packed",1\n48x64,2\n',
}


@pytest.mark.parametrize("style", LISTS)
def test_lists_as_spreadsheets_save_them(style, tmp_path):
    path = tmp_path / "Shapes.CSV"
    path.write_bytes(LISTS[style].encode())
    assert shapes(path, "--list", path) == 2 * ["r2c,f32,1024,2000,packed", "c2c,f64,48x64,1,packed"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (
            b"kind,lengths\r\n\r\nc2c,8\r\nc2c,big\r\n",
            "line 4: lengths 'big' is not a whole number; write, for",
        ),
        (b"kind;lengths\nfast;8", "line 2: kind 'fast' is not known; write, for example, c2c"),
        (b"kind,lengths\nc2c,", "line 2: lengths '' is missing"),
        (b"kind,lengths\nc2c,1,024", "line 2: '024' is beyond the heading's last column"),
        (b"8\n\n0", "line 3: lengths '0' must be at least 1"),
        (b"lengths\n", "there is no shape"),
        ("lengths\n8".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_a_list_that_cannot_be_read(contents, message):
    result = subprocess.run(["anyfft", "verify", "-"], input=contents, capture_output=True)
    assert (result.returncode, result.stdout) == (2, b"")
    assert message in result.stderr.decode()


@pytest.mark.parametrize("threads", [1, 2])
def test_compare(engine, threads):
    """The toolchain has FFTW and MKL."""
    cases = [*SHAPES, "dct2xdst3,12x9"] if threads == 1 else SHAPES[:1]
    libraries = ":".join([os.environ["CONDA_PREFIX"] + "/lib", os.environ.get("LD_LIBRARY_PATH", "")])
    for each in report(
        "bench", "--compare", engine, f"--threads={threads}", *cases, LD_LIBRARY_PATH=libraries
    ):
        assert [peer["name"] for peer in each["peers"]] == (
            ["cuFFT"] if "cuda" in engine else ["FFTW", "MKL"]
        )
        for peer in each["peers"]:
            if each["shape"].startswith("dct") and peer["name"] != "FFTW":
                assert "no real-to-real" in peer["reason"]
            else:
                assert peer["speed"] == pytest.approx(peer["seconds"] / each["seconds"])
                assert peer["difference"] < (2e-6 if "f32" in each["shape"] else 4e-15)


def test_compare_does_not_take_our_fftw_for_the_real_one():
    result = run("run", "anyfft", "bench", "--compare", "--threads=1", "64")
    assert "FFTW  was not timed: libfftw3.so.3 on the library path is AnyFFT's own" in result.stdout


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
        ("plan float32", "no SHAPE has lengths"),
        ("plan c2c,f32,8 c2c,f16,8", "c2c,f16,8: 'f16' is not a kind"),
        ("plan c2c,f32,8x", "lengths '8x' is not a whole number; write, for example, 1024"),
        ("plan 4k", "lengths '4k' is not a whole number"),
        ("plan 1.5", "lengths '1.5' is not a whole number"),
        ("plan 1e-99999999999", "is not a whole number"),
        ("plan 16.000", "may have thousands or decimals"),
        ("plan 256^3", "may be one length, or 3 lengths of 256"),
        ("plan 65,536", "write 65x536, or c2c,65,536, or 65536"),
        ("plan f32,4,096", "looks like the thousands of a length"),
        ("plan c2c,8,8,8", "is a third number"),
        ("plan f32,8,f64", "precision 'f64' contradicts f32"),
        ("plan f32 8 f64", "precision 'f64' contradicts f32"),
        ("plan 2^64", "overflows"),
        ("plan missing.csv", "missing.csv: this file cannot be read"),
        ("bench --compare --orthonormal 8", "excludes"),
        ("plan dct5,f32,8", "'dct5' is not a kind"),
        ("plan dct1,f32,1", "a DCT-I (dct1) needs at least 2 points"),
        ("plan dct2xdct2,f32,8", "needs one for each axis"),
        ("plan dct2xc2c,f32,8x8", "'dct2xc2c' is not a kind"),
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
