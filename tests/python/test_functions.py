"""The functions give what SciPy's do."""

import inspect
import pickle
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import scipy.fft
from expect import NAMES, assert_transform, dtypes_for, strided_input

import anyfft

ALL_NAMES = [name + suffix for name in NAMES for suffix in ("", "2", "n")]


@pytest.mark.parametrize("name", ALL_NAMES)
def test_signature_and_defaults(name, random):
    function = getattr(anyfft, name)
    ours, theirs = (
        inspect.signature(each).parameters.values() for each in (function, getattr(scipy.fft, name))
    )
    assert [(p.name, p.kind, p.default) for p in ours] == [(p.name, p.kind, p.default) for p in theirs]
    assert pickle.loads(pickle.dumps(function)) is function
    x = random((3, 4, 5), dtypes_for(name)[-1])
    assert_transform(function(x), name, x)


@pytest.mark.parametrize("name", NAMES)
def test_random_arguments_and_strides(name, arrays, random):
    choose = random.generator
    for _ in range(400 if arrays.name in ("numpy", "torch-cpu") else 12):
        x, given, axes = strided_input(name, arrays, random)
        s = choose.choice([-1, *range(1, 14)], len(axes)).tolist() if choose.random() < 0.5 else None
        norm = choose.choice([None, "backward", "ortho", "forward"])
        if len(axes) == 1 and s != [-1]:
            which, arguments = name, (s and s[0], axes[0], norm)
        else:
            which, arguments = name + "n", (s, axes, norm)
        overwrite = choose.random() < 0.3
        result = getattr(anyfft, which)(given, *arguments, overwrite)
        assert_transform(arrays.unwrap(result), which, x, *arguments)
        assert overwrite or np.array_equal(arrays.unwrap(given), x)


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "float16"])
def test_other_dtypes(dtype, arrays, random):
    x = random(24, dtype)
    for name in "fft", "rfft", "irfft":
        assert_transform(arrays.unwrap(getattr(anyfft, name)(arrays.wrap(x))), name, x)


def test_what_numpy_converts():
    for x in [1, 2, 3, 4], (1.0, 2.0, 3.0, 4.0), range(1, 5), np.array([1, 2, 3, 4], dtype=object):
        assert anyfft.fft(x).tolist() == [10, -2 + 2j, -2, -2 - 2j]


def test_unusual_memory(random):
    x = random(20)
    misaligned = np.frombuffer(b"." + x.tobytes(), x.dtype, offset=1)
    records = np.zeros(20, [("value", "complex128"), ("other", "float64")])
    records["value"] = x
    frames = np.lib.stride_tricks.sliding_window_view(x, 8, writeable=True)
    read_only = np.frombuffer(x.tobytes(), x.dtype)
    for each in (
        x.astype(">c16"),
        misaligned,
        records["value"],
        np.broadcast_to(x, (3, 20)),
        frames,
        read_only,
    ):
        before = each.astype("complex128")
        assert_transform(anyfft.fft(each, overwrite_x=True), "fft", before)


def test_empty(arrays):
    assert anyfft.rfft(arrays.wrap(np.zeros((0, 8)))).shape == (0, 5)
    assert arrays.unwrap(anyfft.fft(arrays.wrap(np.zeros(0)), 3)).tolist() == [0, 0, 0]
    x = arrays.wrap(np.ones(4))
    assert anyfft.fftn(x, axes=()) is x


@pytest.mark.parametrize("name", ["irfft2", "irfftn", "hfft2", "hfftn"])
def test_one_bin_gives_one_real(name, arrays, random):
    x = random((5, 1))
    result = arrays.unwrap(getattr(anyfft, name)(arrays.wrap(x)))
    assert_transform(result, name, x, s=(5, 1))
    assert result.shape == getattr(scipy.fft, name)(x).shape


def test_spectrum_of_reals_is_exactly_hermitian(random):
    spectrum = anyfft.fft(random(1009, "float64"))
    assert np.array_equal(spectrum[1:], spectrum[:0:-1].conj())


def test_overwriting_needs_no_new_array(arrays, random):
    x = arrays.wrap(random((4, 16)))
    assert anyfft.ifft(x, overwrite_x=True) is x


def test_strided_input_is_not_copied(random):
    x = random((600, 400))[::-2, 1::3].T
    tracemalloc.start()
    result = anyfft.fft2(x, (100, 280))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.nbytes <= peak < 1.1 * result.nbytes


def test_workers(random):
    x = random((64, 4096))
    for workers in 1, 2, -1, 10**30:
        assert_transform(anyfft.fft(x, workers=workers), "fft", x)


def test_the_gil_is_released():
    """With no timed switches, another thread can only run while this one is inside a transform."""
    x = np.ones(1 << 16, "complex64")
    go, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())
    anyfft.fft(x, overwrite_x=True)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(
            anyfft.fft(x, norm="ortho", overwrite_x=True) is x and ran.is_set() for _ in range(100_000)
        )
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_exit_while_daemon_threads_transform():
    program = """
import threading, anyfft, numpy
def work():
    while anyfft.fft(numpy.ones(1 << 14, complex)).size:
        started.set()
started = threading.Event()
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


ROW = np.ones(8)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: anyfft.fft([]), ValueError, "at least 1"),
        (lambda: anyfft.fft(ROW, 0), ValueError, "at least 1"),
        (lambda: anyfft.fft(ROW, -1), ValueError, "n is -1"),
        (lambda: anyfft.fft(ROW, 10**400), ValueError, "overflow"),
        (lambda: anyfft.fft(ROW, 8.0), TypeError, "integer"),
        (lambda: anyfft.irfft([1]), ValueError, "at least 1"),
        (lambda: anyfft.fft(1.0), IndexError, "axis"),
        (lambda: anyfft.fft2(ROW), ValueError, "axis"),
        (lambda: anyfft.fftn(ROW, (4, 4)), ValueError, "s has 2"),
        (lambda: anyfft.fftn(ROW, (4, 4), (0,)), ValueError, "axes has 1"),
        (lambda: anyfft.fftn(ROW, (), (0,)), ValueError, "axes has 1"),
        (lambda: anyfft.fftn(ROW, (8.0,)), ValueError, "s must be"),
        (lambda: anyfft.fftn(ROW, axes=(0, -1)), ValueError, "unique"),
        (lambda: anyfft.rfftn(ROW, axes=()), ValueError, "axes is empty"),
        (lambda: anyfft.fft(ROW, norm="o"), ValueError, "norm"),
        (lambda: anyfft.fft(ROW, workers=0), ValueError, "workers"),
        (lambda: anyfft.fft(ROW, workers=-(10**6)), ValueError, "workers"),
        (lambda: anyfft.rfft(ROW + 1j), TypeError, "must be real"),
        (lambda: anyfft.fft(["a"]), TypeError, "numbers"),
        (lambda: anyfft.fft(ROW.astype(np.longdouble)), NotImplementedError, "precision"),
        (lambda: anyfft.fftn(np.ones((2,) * 8)), NotImplementedError, "at most 7"),
        (lambda: anyfft.fft(ROW, plan="mine"), NotImplementedError, "plan"),
        (lambda: anyfft.fft(ROW, 2**50), MemoryError, None),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
