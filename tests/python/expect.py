import numpy as np
import scipy.fft

NAMES = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
REAL_TO_REAL_NAMES = ["dct", "idct", "dst", "idst"]


def dtypes_for(name):
    reals = ["float32", "float64"]
    return reals if name.rstrip("2n") in ("rfft", "ihfft") else [*reals, "complex64", "complex128"]


def strided_input(name, arrays, random):
    """A random view in NumPy, the same view in the library of `arrays`, and some of its axes."""
    choose = random.generator
    rank = int(choose.integers(1, 5))
    whole = random(choose.integers(4, 15, rank), choose.choice(dtypes_for(name)))
    steps = choose.choice([1, 1, 2] if arrays.name.startswith("torch") else [1, 1, 2, -1, -2], rank)
    index = tuple(slice(None, None, int(step)) for step in steps)
    pair = choose.integers(0, rank, 2).tolist()
    x, given = (each[index].swapaxes(*pair) for each in (whole, arrays.wrap(whole)))
    axes = (choose.permutation(rank)[: choose.integers(1, rank + 1)] - choose.choice([0, rank])).tolist()
    return x, given, axes


def assert_transform(actual, name, x, *args, **kwargs):
    """`actual` has the dtype of SciPy's result, and the values of that in long double."""
    function = getattr(scipy.fft, name)
    expected = function(x.astype(np.result_type(x, np.longdouble)), *args, **kwargs)
    assert_close(actual, expected, function(x, *args, **kwargs).dtype)


def assert_close(actual, expected, dtype):
    assert (actual.shape, actual.dtype) == (expected.shape, dtype)
    # Wider than the library's bound, which is for thousands of points.
    tolerance = 8 * float(np.finfo(dtype).eps)
    assert np.linalg.norm((actual - expected).ravel()) <= tolerance * np.linalg.norm(expected.ravel())
