"""anyfft.signal gives what scipy.signal does."""

import numpy as np
import pytest
import scipy.signal
import torch
from expect import assert_close

import anyfft


@pytest.fixture
def alone(monkeypatch):
    """No call may be left to SciPy."""
    for module in anyfft._convolve, anyfft._short_time:
        monkeypatch.delattr(module, "leave_to_scipy")


def assert_as_scipy(name, arrays, *inputs, **keywords):
    results = getattr(anyfft.signal, name)(*map(arrays.wrap, inputs), **keywords)
    expected = getattr(scipy.signal, name)(*inputs, **keywords)
    if isinstance(expected, tuple):
        (*axes, results), (*expected_axes, expected) = results, expected
        for pair in zip(axes, expected_axes, strict=True):
            np.testing.assert_allclose(*pair, atol=1e-12)
    elif inputs[0].dtype != inputs[1].dtype:  # SciPy transforms each in its own precision.
        expected = getattr(scipy.signal, name)(*(x.astype(expected.dtype) for x in inputs), **keywords)
    assert_close(arrays.unwrap(results), expected, expected.dtype)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize(
    ("first", "second", "axes", "dtypes"),
    [
        ((3000,), (20,), None, "ff"),
        ((6,), (21,), None, "hf"),
        ((9, 12), (4, 3), None, "fD"),
        ((9, 1, 4), (4, 3, 4), 0, "dd"),
        ((9, 1), (4, 5), None, "dd"),
        ((5, 4, 3, 3), (2, 3, 2, 3), None, "dd"),
    ],
)
def test_fftconvolve(first, second, axes, dtypes, mode, arrays, random, alone):
    inputs = random(first, dtypes[0]), random(second, dtypes[1])
    assert_as_scipy("fftconvolve", arrays, *inputs, mode=mode, axes=axes)


@pytest.mark.parametrize("name", ["oaconvolve", "convolve", "correlate"])
@pytest.mark.parametrize("mode", ["full", "same", "valid"])
def test_the_other_convolutions(name, mode, arrays, random, alone):
    for shapes in ((8, 9), (4, 3)), ((4, 3), (8, 10)):
        assert_as_scipy(name, arrays, *map(random, shapes), mode=mode)


def test_a_convolution_has_a_gradient(random):
    inputs = [torch.tensor(random(shape, "float64"), requires_grad=True) for shape in ((2, 7), (2, 4))]
    assert torch.autograd.gradcheck(lambda *pair: anyfft.signal.fftconvolve(*pair, "same", -1), inputs)


SHORT_TIME = [
    ("float64", {"nperseg": 32}),
    ("int16", {"nperseg": 15, "noverlap": 4, "nfft": 21, "fs": 8000, "window": "hamming"}),
    ("complex64", {"nperseg": 16, "return_onesided": False, "axis": 0}),
    ("float32", {"window": np.hanning(20), "nperseg": 20, "return_onesided": False, "axis": -2}),
]


@pytest.mark.parametrize(("dtype", "keywords"), SHORT_TIME)
@pytest.mark.parametrize(
    "more", [{}, {"boundary": "even", "scaling": "psd"}, {"boundary": None, "padded": False}]
)
def test_stft(dtype, keywords, more, arrays, random, alone):
    assert_as_scipy("stft", arrays, random((45, 101), dtype), **keywords, **more)


@pytest.mark.parametrize(("dtype", "keywords"), SHORT_TIME)
@pytest.mark.parametrize(
    "more", [{}, {"detrend": False, "scaling": "spectrum"}, {"mode": "magnitude"}, {"mode": "complex"}]
)
def test_spectrogram(dtype, keywords, more, arrays, random, alone):
    assert_as_scipy("spectrogram", arrays, random((45, 101), dtype), **keywords, **more)


@pytest.mark.parametrize(
    ("shape", "keywords"),
    [
        ((2, 17, 9), {"fs": 2}),
        ((9, 2, 8), {"nperseg": 15, "time_axis": 0, "freq_axis": 2, "scaling": "psd"}),
        ((16, 9), {"nperseg": 12, "window": "hamming", "input_onesided": False, "boundary": False}),
    ],
)
def test_istft(shape, keywords, arrays, random, alone):
    assert_as_scipy("istft", arrays, random(shape), **keywords)


def test_what_no_job_covers_goes_to_scipy(random):
    x = random(300, "float64")
    assert anyfft.signal.convolve([2**60, 1], [1, 1]).tolist() == [2**60, 2**60 + 1, 1]
    assert anyfft.signal.fftconvolve(x.astype(np.longdouble), x).dtype == np.longdouble
    results = [
        library.stft(x, detrend="linear", boundary="odd")[2] for library in (anyfft.signal, scipy.signal)
    ]
    assert_close(*results, "complex128")
    with pytest.raises(ValueError, match="noverlap"):
        anyfft.signal.spectrogram(x, nperseg=8, noverlap=8)
    with pytest.raises(ValueError, match="window must be 1-D"):
        anyfft.signal.stft(x, window=[[1, 1], [1, 1]])
    with pytest.warns(UserWarning, match="NOLA"):
        anyfft.signal.istft(random((9, 4)), noverlap=0)
