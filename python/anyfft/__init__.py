"""Fast Fourier transforms of NumPy, CuPy and PyTorch arrays, with the arguments of scipy.fft."""

from . import _native, scipy_backend
from . import numpy as numpy  # These two are not in __all__, where they would hide other modules.
from . import signal as signal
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
from ._jobs import Convolution, FusedTransform, InverseStft, Stft
from ._lengths import next_fast_len
from ._native import clear_plan_cache
from ._plan import Plan
from ._real_to_real import dct, dctn, dst, dstn, idct, idctn, idst, idstn

__version__ = _native.version

__all__ = [
    "Convolution",
    "FusedTransform",
    "InverseStft",
    "Plan",
    "Stft",
    "clear_plan_cache",
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftn",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_len",
    "rfft",
    "rfft2",
    "rfftn",
    "scipy_backend",
]
