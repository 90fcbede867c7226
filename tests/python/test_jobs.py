"""Convolution, Stft, InverseStft and FusedTransform, against direct sums and NumPy."""

import ctypes
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.signal
import torch
from expect import assert_close

import anyfft


def done(job_class, arrays, x, *args, **kwargs):
    x = arrays.wrap(x)
    job = job_class(x, *args, **kwargs)
    result = arrays.unwrap(job(x))
    assert result.shape == job.out_shape
    return result


@pytest.mark.parametrize("mode", ["full", "same", "valid", "causal", "circular"])
def test_convolution_modes(mode, arrays, random):
    x, taps = random((2, 3, 50), "float32"), random((3, 8), "float32")
    full = np.array(
        [[np.convolve(*pair) for pair in zip(rows, taps, strict=True)] for rows in x.astype(float)]
    )
    expected = full[
        ..., {"full": slice(57), "same": slice(3, 53), "valid": slice(7, 50)}.get(mode, slice(50))
    ]
    if mode == "circular":
        expected[..., :7] += full[..., 50:]
    assert_close(done(anyfft.Convolution, arrays, x, arrays.wrap(taps), mode), expected, "float32")


def test_one_signal_with_two_filters(arrays):
    result = done(anyfft.Convolution, arrays, np.array([1, 2, 3, 4]), [[1, 1], [1, -1]], "same")
    assert_close(result, np.array([[1, 3, 5, 7], [1, 1, 1, 1]]), "float64")


def test_correlation_of_reals_with_a_complex_filter(arrays, random):
    x, taps = random((9, 12), "float64"), random((3, 4))
    result = done(anyfft.Convolution, arrays, x, taps, rank=2, correlate=True, scale=2)
    assert_close(result, 2 * scipy.signal.correlate(x, taps, method="direct"), "complex128")


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_a_table(dtype, arrays, random):
    x, table = random((6, 10), "float64"), np.fft.rfft2(random((6, 10), "float64"))
    table = table if dtype == "complex128" else table.real
    result = done(anyfft.Convolution, arrays, x, table, "circular", 2, table=True)
    assert_close(result, np.fft.irfft2(np.fft.rfft2(x) * table), "float64")


def test_the_filter_is_prepared_once_and_threads_share_it(random):
    x, taps = random((8, 3000), "float64"), random(30, "float64")
    expected = [np.convolve(row, taps) for row in x]
    job = anyfft.Convolution(x[0], taps)
    taps[:] = 0
    anyfft.clear_plan_cache()
    with ThreadPoolExecutor(4) as pool:
        assert_close(np.array(list(pool.map(job, x))), np.array(expected), "float64")


def test_strided_and_overlapping_arrays(arrays, random):
    x = random((20, 6), "float64")
    expected = np.roll(x, 1, 0).T
    given, out = arrays.wrap(x).T, arrays.wrap(0 * x).T
    job = anyfft.Convolution(given, [0, 1], "circular")
    assert job(given, out) is out
    assert_close(arrays.unwrap(out), expected, "float64")
    dense = arrays.wrap(x.T)
    assert_close(arrays.unwrap(job(dense, dense)), expected, "float64")


@pytest.mark.parametrize(
    ("centring", "output", "dtype"),
    [(None, "power", "int16"), ("zeros", "magnitude", "float64"), ("reflect", "complex", "complex64")],
)
def test_stft(centring, output, dtype, arrays, random):
    x, window = random((2, 100), dtype), np.hanning(12)
    extended = np.pad(x, [(0, 0), (6, 6)], centring.replace("zeros", "constant")) if centring else x
    frames = np.lib.stride_tricks.sliding_window_view(extended, 12, -1)[:, ::5] * window
    bins = (np.fft.fft if dtype == "complex64" else np.fft.rfft)(frames, 16)
    expected = {"complex": bins, "magnitude": abs(bins), "power": abs(bins) ** 2}[output]
    result = done(anyfft.Stft, arrays, x, arrays.wrap(window), 5, 16, centring=centring, output=output)
    assert_close(result, expected, "float32" if dtype == "int16" else dtype)


def test_a_signal_that_is_no_whole_number_of_hops_comes_back(arrays, random):
    x, window = random(5119, "float64"), scipy.signal.get_window("hann", 4096)
    bins = done(anyfft.Stft, arrays, x, window, 1024, centring="reflect")
    again = done(anyfft.InverseStft, arrays, bins, window, 1024, centring="reflect", length=5119)
    assert_close(again, x, "float64")


def test_padding_cropping_and_centring(arrays, random):
    x = random((5, 3, 6))
    options = {"s": (8, 12), "axes": (0, 2), "norm": "ortho"}
    expected = np.fft.fftshift(np.fft.fftn(x, **options), (0, 2))[2:6, :, 4:9]
    given = arrays.wrap(x)
    result = anyfft.FusedTransform("fft", given, **options, crop=(4, 5), centred=True)(given)
    assert_close(arrays.unwrap(result), expected, "complex128")


@pytest.mark.parametrize("dtype", ["int8", "float16"])
def test_pairs_in_and_halves_out(dtype, arrays, random):
    x = random((3, 64, 2), dtype)
    given = arrays.wrap(x)
    result = anyfft.FusedTransform("ifft", given, pairs=True, out_dtype="float16")(given)
    expected = np.fft.ifft(x[..., 0] + 1j * x[..., 1].astype(float))
    assert_close(arrays.unwrap(result), expected[..., None].view(float), "float16")


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_pytorchs_own_halves():
    x = torch.arange(16, dtype=torch.bfloat16)
    bins = anyfft.FusedTransform("rfft", x, out_dtype=torch.complex32)(x)
    torch.testing.assert_close(bins.to(torch.complex64), torch.fft.rfft(x.float()), rtol=1e-3, atol=0)
    again = anyfft.FusedTransform("irfft", bins, out_dtype=torch.bfloat16)(bins)
    torch.testing.assert_close(again, x, rtol=0, atol=0.02)


def test_the_callers_code(arrays, random):
    x, window = random((3, 40), "float32"), np.hanning(40).astype("float32")
    given = arrays.wrap(x)
    if arrays.name in ("cupy", "torch-cuda"):
        load, store = "x *= static_cast<const float*>(user_data)[offset % 40];", "x.im = 0;"
    else:
        load, store = lambda x, at: np.multiply(x, window[at % 40], x), lambda x, _: x.imag.fill(0)
    result = anyfft.FusedTransform("rfft", given, load=load, store=store)(
        given, user_data=arrays.wrap(window)
    )
    assert_close(arrays.unwrap(result), np.fft.rfft(x * window.astype(float)).real, "complex64")


def test_compiled_code_gets_the_user_data():
    @anyfft._job.StripFunction
    def load(values, count, _offset, _stride, data):
        (ctypes.c_double * count).from_address(values)[:] = [ctypes.c_double.from_address(data).value] * count

    x = np.zeros(4)
    job = anyfft.FusedTransform("rfft", x, load=ctypes.cast(load, ctypes.c_void_p).value)
    assert job(x, user_data=np.array([3.0])).tolist() == [12, 0, 0]


def test_an_exception_in_the_callers_code_reaches_the_caller():
    divisors = [1, 0]
    job = anyfft.FusedTransform("rfft", np.ones(4), store=lambda *_: 1 / divisors[-1])
    with pytest.raises(ZeroDivisionError):
        job(np.ones(4))
    divisors.pop()
    assert job(np.ones(4)).tolist() == [4, 0, 0]


def test_an_exception_reaches_no_other_threads_call():
    def load(values, _offsets):
        time.sleep(0.001)  # Lets the other calls in.
        if values[0] < 0:
            raise ArithmeticError

    job = anyfft.FusedTransform("rfft", np.ones((4, 600)), load=load)
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(job, np.full((4, 600), sign)) for sign in (-1.0, 1.0, 1.0) * 10]
    assert [call.exception() is None for call in calls] == [False, True, True] * 10


X = np.ones((3, 32))


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: anyfft.Convolution(X, np.ones((2, 4))), ValueError, "does not broadcast"),
        (lambda: anyfft.Convolution(X, [1], "wrap"), ValueError, "mode must be one of"),
        (lambda: anyfft.Convolution(X, [1], rank=4), ValueError, "rank"),
        (lambda: anyfft.Convolution(X, []), ValueError, "filter.shape"),
        (lambda: anyfft.Convolution(X, torch.ones(2)), TypeError, "filter is a"),
        (lambda: anyfft.Convolution(X, [1], threads=2), TypeError, "no keyword 'threads'"),
        (lambda: anyfft.Convolution(X, [1])(X[:2]), ValueError, "the plan takes"),
        (lambda: anyfft.Convolution(X, [1])(X, X[:2]), ValueError, "out is"),
        (lambda: anyfft.Convolution(torch.ones(2, requires_grad=True), [1]), NotImplementedError, "gradient"),
        (lambda: anyfft.Stft(X, np.ones(8), 0), ValueError, "hop must be at least 1"),
        (lambda: anyfft.Stft(X, "hann", 2), ValueError, "window must be one row of reals"),
        (lambda: anyfft.Stft(X, np.ones(8), 2, pairs=True), ValueError, "pairs"),
        (lambda: anyfft.InverseStft(X, np.hanning(62), 62), ValueError, "window: cannot be inverted"),
        (lambda: anyfft.Stft(X, "hann", 8), ValueError, "get_window"),
        (lambda: anyfft.FusedTransform("rfft", X + 1j), TypeError, "x must be real"),
        (lambda: anyfft.FusedTransform("fft", X, 16), ValueError, "would cut"),
        (lambda: anyfft.FusedTransform("rfft", X, crop=18), ValueError, "crop"),
        (lambda: anyfft.FusedTransform("fft", X, out_dtype="float16"), ValueError, "must be complex128"),
        (lambda: anyfft.FusedTransform("fft", X, load="x *= 2;"), (ValueError, NotImplementedError), "load"),
    ],
)
def test_errors_name_the_cause(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()
