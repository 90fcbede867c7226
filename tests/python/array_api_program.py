"""With SCIPY_ARRAY_API=1, SciPy gives the same kind of array with the backend as without.

The arguments name the libraries to try: array_api_strict by default, or jax.numpy.
"""

import importlib
import sys

import numpy as np
import scipy.fft
import scipy.signal

import anyfft


def calls_for(module):
    library = importlib.import_module(module)
    x = library.reshape(library.arange(8.0), (2, 4))
    yield lambda: scipy.fft.rfft(x)
    yield lambda: scipy.fft.irfftn(x=scipy.fft.rfftn(x))
    yield lambda: scipy.fft.dct(x)
    yield lambda: scipy.signal.fftconvolve(x, x)
    if module == "jax.numpy":
        yield lambda: sys.modules["jax"].jit(lambda traced: scipy.fft.rfft(traced))(x)


def check(calls, expected):
    for call, wanted in zip(calls, expected, strict=True):
        result = call()
        assert type(result) is type(wanted) is not np.ndarray, type(result)
        assert result.__array_namespace__().all(result == wanted)


calls = [call for module in sys.argv[1:] or ["array_api_strict"] for call in calls_for(module)]
expected = [call() for call in calls]
with scipy.fft.set_backend(anyfft.scipy_backend):
    check(calls, expected)
scipy.fft.set_global_backend(anyfft.scipy_backend)
check(calls, expected)
