"""What anyfft.signal leaves to SciPy, which is imported only then."""

import importlib
from typing import Any

from . import scipy_backend


def scipy_signal() -> Any:
    return importlib.import_module("scipy.signal")


def leave_to_scipy(name: str, *args: Any) -> Any:
    with importlib.import_module("scipy.fft").set_backend(scipy_backend):
        return getattr(scipy_signal(), name)(*args)
