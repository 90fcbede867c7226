import numpy as np
import pytest
import scipy.fft
import scipy.signal
from expect import NAMES

import anyfft


@pytest.mark.parametrize("name", [name + suffix for name in NAMES for suffix in ("", "2", "n")])
def test_calls_reach_it(name, random):
    x = random((6, 10), "float32")
    with scipy.fft.set_backend(anyfft.scipy_backend, only=True):
        assert np.array_equal(getattr(scipy.fft, name)(x), getattr(anyfft, name)(x))


def test_the_rest_is_left_to_scipy(random):
    x = random(16, "float64")
    for call in (
        lambda: scipy.fft.dct(x),
        lambda: scipy.fft.fft(x.astype(np.longdouble)),
        lambda: scipy.fft.fftn(np.ones((2,) * 8)),
    ):
        expected = call()
        with scipy.fft.set_backend(anyfft.scipy_backend):
            assert np.array_equal(call(), expected)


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
