import numpy as np
import scipy.fft

NAMES = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
REAL_TO_REAL_NAMES = ["dct", "idct", "dst", "idst"]


def dtypes_for(name):
    reals = ["float32", "float64"]
    return reals if name.rstrip("2n") in ("rfft", "ihfft") else [*reals, "complex64", "complex128"]


def assert_transform(actual, name, x, *args, **kwargs):
    """`actual` has the dtype of SciPy's result, and the values of that in long double."""
    function = getattr(scipy.fft, name)
    expected = function(x.astype(np.result_type(x, np.longdouble)), *args, **kwargs)
    assert actual.dtype == function(x, *args, **kwargs).dtype
    assert actual.shape == expected.shape
    # Wider than the library's bound, which is for thousands of points.
    tolerance = 8 * np.finfo(actual.dtype).eps
    assert np.linalg.norm((actual - expected).ravel()) <= tolerance * np.linalg.norm(expected.ravel())
