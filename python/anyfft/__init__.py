"""Fast Fourier transforms of NumPy, CuPy and PyTorch arrays, with the arguments of scipy.fft."""

from . import _native, scipy_backend
from ._functions import (
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)
from ._native import clear_plan_cache
from ._plan import Plan

__version__ = _native.version

__all__ = [
    "Plan",
    "clear_plan_cache",
    "fft",
    "fft2",
    "fftn",
    "hfft",
    "hfft2",
    "hfftn",
    "ifft",
    "ifft2",
    "ifftn",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftn",
    "scipy_backend",
]
