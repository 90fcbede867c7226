"""Runs SciPy's and NumPy's own tests of their transforms on AnyFFT, and counts those that reach it.

Their wheels have those tests, which need hypothesis too.
Run this outside the checkout. The arguments are pytest's.
"""

import collections
import sys

import pytest
import scipy.fft
import scipy.fft._duccfft.realtransforms
import scipy.fft._helper
import scipy.signal

import anyfft

SUITES = {
    "SciPy's Fourier transforms": ["scipy.fft.tests.test_basic", "scipy.fft.tests.test_multithreading"],
    "SciPy's cosine and sine transforms": [
        "scipy.fft.tests.test_real_transforms",
        "scipy.fft._duccfft.tests.test_real_transforms",
    ],
    "SciPy's next_fast_len": ["scipy.fft.tests.test_helper::TestNextFastLen"],
    "SciPy's convolutions": [
        "scipy.signal.tests.test_signaltools::" + name
        for name in (
            "TestFFTConvolve",
            "TestOAConvolve",
            "TestAllFreqConvolves",
            "test_convolve_longdtype_input",
        )
    ],
    "SciPy's short-time transforms": [
        "scipy.signal.tests.test_spectral::" + name for name in ("TestSpectrogram", "TestSTFT")
    ],
    "NumPy's": ["numpy.fft.tests.test_pocketfft", "numpy.fft.tests.test_helper"],
}

# These allow less than the error bound. docs/python.md has the figures.
KNOWN_FAILURES = "::test_definition[13-3-float32]", "::TestSTFT::test_roundtrip_scaling"

calls = set()  # What became of the calls of the test that is running.


def noting(outcome, function):
    def wrapper(*args, **kwargs):
        calls.add(outcome)
        return function(*args, **kwargs)

    return wrapper


def noting_results(function):
    def wrapper(*args):
        if (result := function(*args)) is not None:
            calls.add("computed")
        return result

    return wrapper


class Backend:
    __ua_domain__ = anyfft.scipy_backend.__ua_domain__

    def __init__(self):
        self.outcome = None

    def __ua_function__(self, method, args, kwargs):
        if anyfft.scipy_backend._passing_on.get():  # The backend offers the call to those after it.
            self.outcome = "left to SciPy"
            return NotImplemented
        self.outcome = "refused"
        try:
            result = anyfft.scipy_backend.__ua_function__(method, args, kwargs)
            if self.outcome == "refused":
                self.outcome = "computed"
            return result
        finally:
            calls.add(self.outcome)


class Counter(collections.Counter):
    __hash__ = object.__hash__  # Of a plugin.

    def pytest_collection_modifyitems(self, items):
        for item in items:
            if item.nodeid.partition(".py")[2] in KNOWN_FAILURES:
                item.add_marker(pytest.mark.xfail(raises=AssertionError))

    def pytest_runtest_logreport(self, report):
        if report.when == "call" and report.passed:
            self[" and ".join(sorted(calls)) or "no call"] += 1
        calls.clear()


# On import, so that the processes which the tests start have the backend too.
scipy.fft.register_backend(Backend())


@anyfft.numpy.patch()
def main():
    for name in anyfft._real_to_real.__all__:  # The tests against stored values import them from here.
        setattr(scipy.fft._duccfft.realtransforms, name, getattr(scipy.fft, name))
    scipy.fft._helper.next_fast_len = noting("computed", anyfft.next_fast_len)
    anyfft.numpy._computed = noting_results(anyfft.numpy._computed)
    anyfft.numpy._leave_to_numpy = noting("left to NumPy", anyfft.numpy._leave_to_numpy)
    anyfft._job.Job.__call__ = noting("computed", anyfft._job.Job.__call__)
    scipys = {name: getattr(scipy.signal, name) for name in anyfft.signal.__all__}
    for module in anyfft._convolve, anyfft._short_time:
        module.leave_to_scipy = noting("left to SciPy", lambda name, *args: scipys[name](*args))
    for name in "fftconvolve", "oaconvolve", "spectrogram", "stft", "istft":
        function = getattr(anyfft.signal, name)
        capabilities = sys.modules["scipy._lib._array_api"].xp_capabilities_table  # Which its tests look up.
        capabilities[function] = capabilities.get(scipys[name])
        setattr(scipy.signal, name, function)
    failed = False
    for suite, modules in SUITES.items():
        counter = Counter()
        status = pytest.main(["--quiet", "--pyargs", *modules, *sys.argv[1:]], plugins=[counter])
        for what, count in counter.most_common():
            print(f"{suite}: {count} passed with: {what}")
        failed |= status != 0 or counter["computed"] == 0
    return failed


if __name__ == "__main__":
    sys.exit(main())
