"""The convolutions and short-time transforms of scipy.signal, with its arguments, as whole jobs.

They take NumPy, CuPy and PyTorch arrays. A call that no job covers, such as one with long doubles or with a
linear trend, goes to SciPy itself, with AnyFFT as its backend. SciPy also makes the windows that have names.
"""

from ._convolve import convolve, correlate, fftconvolve, oaconvolve
from ._short_time import istft, spectrogram, stft

__all__ = ["convolve", "correlate", "fftconvolve", "istft", "oaconvolve", "spectrogram", "stft"]
