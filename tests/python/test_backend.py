import contextlib
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from expect import NAMES, REAL_TO_REAL_NAMES

import anyfft


@pytest.mark.parametrize("name", [name + suffix for name in NAMES for suffix in ("", "2", "n")])
def test_calls_reach_it(name, random):
    x = random((6, 10), "float32")
    with scipy.fft.set_backend(anyfft.scipy_backend, only=True):
        assert np.array_equal(getattr(scipy.fft, name)(x), getattr(anyfft, name)(x))


@pytest.mark.parametrize("name", [name + suffix for name in REAL_TO_REAL_NAMES for suffix in ("", "n")])
def test_cosine_and_sine_transforms_reach_it(name, monkeypatch):
    monkeypatch.setattr(anyfft._real_to_real, name, lambda *args, **kwargs: (args, kwargs))
    function, positional = getattr(scipy.fft, name), ([1], 3, 4, 0, "ortho", True)
    with scipy.fft.set_backend(anyfft.scipy_backend), scipy.fft.set_workers(3):
        assert function([1], 4) == (([1], 4), {"workers": 3})
        assert function(*positional, 2) == (positional, {"workers": 2})
        if name != "dctn":  # Whose orthogonalize is only a keyword.
            assert function(*positional, None, False) == (positional, {"workers": 3, "orthogonalize": False})


@contextlib.contextmanager
def as_global_backend():
    scipy.fft.set_global_backend(anyfft.scipy_backend)
    try:
        yield
    finally:
        scipy.fft.set_global_backend("scipy", try_last=True)


SELECTIONS = {
    "set_backend": lambda: scipy.fft.set_backend(anyfft.scipy_backend),
    "only": lambda: scipy.fft.set_backend(anyfft.scipy_backend, only=True),
    "set_global_backend": as_global_backend,
}


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_rest_is_left_to_scipy(selection, random):
    x = random(16, "float64")
    for call in (
        lambda: scipy.fft.dct(x.astype(np.longdouble), type=3),
        lambda: scipy.fft.fht(x, 0.1, 0),
        lambda: scipy.fft.ifht(x, 0.1, 0),
        lambda: scipy.fft.fft(x.astype(np.longdouble)),
        lambda: scipy.fft.rfft(x=x.astype(np.longdouble), workers=-1),
        lambda: scipy.fft.fftn(np.ones((2,) * 8)),
    ):
        expected = call()
        with SELECTIONS[selection]():
            np.testing.assert_array_equal(call(), expected, strict=True)
            assert np.array_equal(scipy.fft.fft(x), anyfft.fft(x))


@pytest.mark.parametrize("selection", SELECTIONS)
def test_scipys_errors_come_through(selection):
    with SELECTIONS[selection]():
        with pytest.raises(ValueError, match="norm"):
            scipy.fft.dct(np.ones(2, np.longdouble), norm="o")
        with pytest.raises(NotImplementedError, match="plan"):
            scipy.fft.fft([1.0, 2.0], plan="mine")


def test_the_next_backend_comes_before_scipy():
    other = SimpleNamespace(__ua_domain__="numpy.scipy.fft", __ua_function__=lambda *_: "the other's")
    with scipy.fft.set_backend(other), scipy.fft.set_backend(anyfft.scipy_backend):
        assert scipy.fft.fht([1.0], 0.1, 0) == "the other's"
        assert scipy.fft.fft([1.0]).tolist() == [1]


def test_array_api_arrays_keep_their_kind():
    """SciPy reads its variable when it is imported, so this takes a process."""
    program = Path(__file__).with_name("array_api_program.py")
    subprocess.run([sys.executable, program], env={**os.environ, "SCIPY_ARRAY_API": "1"}, check=True)


def test_workers_follow_scipy(monkeypatch):
    monkeypatch.setattr(anyfft._functions, "fft", lambda *args, workers: workers)
    with scipy.fft.set_backend(anyfft.scipy_backend), scipy.fft.set_workers(3):
        assert scipy.fft.fft([1]) == 3
        assert scipy.fft.fft([1], workers=5) == 5
        assert scipy.fft.fft([1], None, -1, None, False, 7) == 7


def test_under_scipy_signal(random):
    x, y = random(300, "float64"), random(40, "float64")
    with scipy.fft.set_backend(anyfft.scipy_backend, only=True):
        np.testing.assert_allclose(scipy.signal.fftconvolve(x, y), np.convolve(x, y), atol=1e-10)
